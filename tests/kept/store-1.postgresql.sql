-- The student's resume code is MRAF-8WPT-BQ7J
CREATE TABLE public.allowances (
    name text NOT NULL,
    full_at double precision NOT NULL
);
CREATE TABLE public.assignments (
    id text NOT NULL,
    class_id text NOT NULL,
    lesson text NOT NULL,
    title text NOT NULL,
    content bytea NOT NULL,
    plan text NOT NULL,
    reveals_early boolean NOT NULL,
    is_open boolean NOT NULL,
    students integer NOT NULL,
    created double precision NOT NULL
);
CREATE TABLE public.attendance (
    class_id text NOT NULL,
    process text NOT NULL,
    present text NOT NULL,
    following text NOT NULL,
    expires double precision NOT NULL
);
CREATE TABLE public.classes (
    id text NOT NULL,
    name text NOT NULL,
    code text NOT NULL,
    link_token text NOT NULL,
    is_open boolean NOT NULL,
    seats integer NOT NULL,
    created double precision NOT NULL
);
CREATE TABLE public.homework_answers (
    assignment_id text NOT NULL,
    student integer NOT NULL,
    step integer NOT NULL,
    mark text NOT NULL,
    given text NOT NULL,
    words text NOT NULL,
    question text NOT NULL,
    right_answer text NOT NULL,
    answered double precision NOT NULL
);
CREATE TABLE public.homework_seeds (
    assignment_id text NOT NULL,
    student integer NOT NULL,
    step integer NOT NULL,
    seed integer
);
CREATE TABLE public.homework_students (
    assignment_id text NOT NULL,
    student integer NOT NULL,
    name text NOT NULL,
    code_hash text NOT NULL,
    seed integer NOT NULL,
    started double precision NOT NULL
);
CREATE TABLE public.instructor_keys (
    key text NOT NULL,
    created double precision NOT NULL,
    is_replacement boolean NOT NULL
);
CREATE TABLE public.live_answers (
    question_id text NOT NULL,
    round integer NOT NULL,
    voter text NOT NULL,
    answer text NOT NULL,
    serial integer NOT NULL,
    is_hidden boolean NOT NULL
);
CREATE TABLE public.presentations (
    class_id text NOT NULL,
    link text NOT NULL,
    encrypted_link bytea,
    withheld text NOT NULL,
    process text NOT NULL,
    is_paused boolean NOT NULL,
    recalls integer NOT NULL
);
CREATE TABLE public.questions (
    id text NOT NULL,
    class_id text NOT NULL,
    number integer NOT NULL,
    content text NOT NULL,
    stage text NOT NULL,
    round integer NOT NULL,
    asked double precision NOT NULL
);
CREATE TABLE public.revisions (
    class_id text NOT NULL,
    topic text NOT NULL,
    revision integer NOT NULL
);
CREATE TABLE public.seats (
    class_id text NOT NULL,
    number integer NOT NULL,
    token_hash text NOT NULL
);
CREATE TABLE public.shared_tables (
    class_id text NOT NULL,
    share_id text NOT NULL,
    key_id text NOT NULL,
    encrypted_table bytea NOT NULL
);
CREATE TABLE public.smoothlab_schema (
    version integer NOT NULL
);
CREATE TABLE public.table_keys (
    key_id text NOT NULL,
    public_key text NOT NULL,
    encrypted_key bytea
);
INSERT INTO public.allowances VALUES ('wrong codes', 1798767683.3184662);
INSERT INTO public.allowances VALUES ('wrong codes 55', 1798767684.3193827);
INSERT INTO public.assignments VALUES ('yp4kx4vxfztvv735', '840cf9a889b92154', 'typed', 'Typed answers', '\x76657273696f6e3a20320a7469746c653a20547970656420616e73776572730a61626f75743a204e756d6572696320616e6420667265652d74657874207175657374696f6e732e0a0a232320416e206162736f6c75746520746f6c6572616e63650a6c696e6b3a203f763d32266c61623d6c6f63616c26646174613d6d6379636c65267370616e3d302e330a706c6f743a206669740a636f6e74726f6c733a207370616e0a0a61736b3a20486f77206d616e792064656772656573206f662066726565646f6d20646f65732061207370616e206f66207b7468656e2e73657474696e67732e7370616e7d20676976653f0a6e756d6265723a207468656e2e64660a77697468696e3a20302e350a666565646261636b3a2053657420746865207370616e2066697273742c20616e64207468656e2072656164207468652064656772656573206f662066726565646f6d2e0a7468656e3a207370616e3d302e320a6578706c61696e3a2054686520736d616c6c6572207370616e206769766573207b7468656e2e64667c317d2e0a0a232320412072656c617469766520746f6c6572616e63652c20616e64206120756e69740a7365743a207370616e3d302e330a0a61736b3a20576861742070657263656e74616765206f66207468652076617269616e636520646f65732074686520666974206578706c61696e3f0a6e756d6265723a20313030202a20725f737175617265640a77697468696e3a2032250a756e69743a20250a6578706c61696e3a2052c2b2206973207b725f737175617265647c31257d2e0a0a23232041206672656520746578740a7365743a207370616e3d302e390a0a77726974653a2057687920646f6573207468697320666974206d6973730a746865206c6f77657374206f62736572766174696f6e733f0a7468656e3a207370616e3d302e330a6578706c61696e3a20456163682077696e646f7720686f6c6473206d6f7374206f662074686520646174612e0a', '[{"title": "An absolute tolerance", "kind": "number", "question": "How many degrees of freedom does a span of 0.2 give?", "choices": [], "right_answer": "11.19 \u00b1 0.5", "sample": null, "is_held_back": false, "shows_an_outcome": false}, {"title": "A relative tolerance, and a unit", "kind": "number", "question": "What percentage of the variance does the fit explain?", "choices": [], "right_answer": "77.4% \u00b1 1.5 percentage points", "sample": null, "is_held_back": false, "shows_an_outcome": false}, {"title": "A free text", "kind": "text", "question": "Why does this fit miss the lowest observations?", "choices": [], "right_answer": "", "sample": null, "is_held_back": false, "shows_an_outcome": false}]', false, true, 1, 1798767683.6559212);
INSERT INTO public.attendance VALUES ('840cf9a889b92154', '7722b12b0d7c3917', '1 2', '1 2', 1798767699.9031277);
INSERT INTO public.classes VALUES ('714c79d1ce9567ca', 'Last year', '9KGD7K', 'HV842ES7PZAA6VTY', false, 0, 1798767681.3683925);
INSERT INTO public.classes VALUES ('840cf9a889b92154', 'Statistics 2', 'JXB98Q', 'KM3V4JT5V4MMSMAM', true, 3, 1798767681.5262837);
INSERT INTO public.homework_answers VALUES ('yp4kx4vxfztvv735', 1, 0, 'wrong', '12', '12', 'How many degrees of freedom does a span of 0.2 give?', '11.19 ± 0.5', 1798767684.1398318);
INSERT INTO public.homework_answers VALUES ('yp4kx4vxfztvv735', 1, 1, 'right', '77', '77%', 'What percentage of the variance does the fit explain?', '77.4% ± 1.5 percentage points', 1798767684.2752943);
INSERT INTO public.homework_answers VALUES ('yp4kx4vxfztvv735', 1, 2, 'written', 'Because it is smooth.', 'Because it is smooth.', 'Why does this fit miss the lowest observations?', '', 1798767684.690962);
INSERT INTO public.homework_students VALUES ('yp4kx4vxfztvv735', 1, 'Zoë', '9a580ef1ed41b3da26ffeb344ccda40eec4422df81f8457a7c2585e4c31fde03', 479918495, 1798767683.7124846);
INSERT INTO public.instructor_keys VALUES ('the-key-that-the-server-printed', 1798767681.3619382, false);
INSERT INTO public.live_answers VALUES ('40ba8b2c43fca255', 1, '047b4b2033e3ea69834a214010d4b385', '1', 1, false);
INSERT INTO public.live_answers VALUES ('40ba8b2c43fca255', 1, '6a1cc53ba24304cde1a4b404a1bc0e09', '2', 1, false);
INSERT INTO public.live_answers VALUES ('40ba8b2c43fca255', 1, 'ea38553d1ddda84de00182e3182507e4', '1', 1, false);
INSERT INTO public.presentations VALUES ('840cf9a889b92154', '?v=2&lab=density&data=faithful&x=waiting&bounds=auto&bandwidth=3&kernel=gaussian&scale=auto&show=estimate', NULL, '', '0efa1a918f5bb55c', false, 0);
INSERT INTO public.questions VALUES ('40ba8b2c43fca255', '840cf9a889b92154', 1, '{"question": {"kind": "choice", "words": [[["", "What grows with h?"]]], "choices": [[[["", "Bias"]]], [[["", "Variance"]]]], "unit": "", "right": 1, "tolerance": 0}, "context": [], "place": "", "explanation": [], "feedback": {}, "sample": "", "candidates": []}', 'closed', 1, 1798767682.5584981);
INSERT INTO public.revisions VALUES ('714c79d1ce9567ca', 'class', 2);
INSERT INTO public.revisions VALUES ('714c79d1ce9567ca', 'question', 1);
INSERT INTO public.revisions VALUES ('840cf9a889b92154', 'class', 1);
INSERT INTO public.revisions VALUES ('840cf9a889b92154', 'presentation', 1);
INSERT INTO public.revisions VALUES ('840cf9a889b92154', 'seats', 3);
INSERT INTO public.revisions VALUES ('840cf9a889b92154', 'answers', 3);
INSERT INTO public.revisions VALUES ('840cf9a889b92154', 'question', 2);
INSERT INTO public.revisions VALUES ('840cf9a889b92154', 'attendance', 4);
INSERT INTO public.seats VALUES ('840cf9a889b92154', 1, '30076ddfe8c5190deef96ad017a867d08b67619555f81b18d0d4d7b41335fab7');
INSERT INTO public.seats VALUES ('840cf9a889b92154', 2, 'd535febc8fc55985c2176c69c5545b7c832ca882eb334e6d211964ecdde4012c');
INSERT INTO public.seats VALUES ('840cf9a889b92154', 3, '4436ba148fdf09d9749c63af49298ffcb4bfc337ea1785eceffde84850723dd1');
INSERT INTO public.smoothlab_schema VALUES (1);
ALTER TABLE ONLY public.allowances
    ADD CONSTRAINT allowances_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT assignments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.attendance
    ADD CONSTRAINT attendance_pkey PRIMARY KEY (class_id, process);
ALTER TABLE ONLY public.classes
    ADD CONSTRAINT classes_code_key UNIQUE (code);
ALTER TABLE ONLY public.classes
    ADD CONSTRAINT classes_link_token_key UNIQUE (link_token);
ALTER TABLE ONLY public.classes
    ADD CONSTRAINT classes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.homework_answers
    ADD CONSTRAINT homework_answers_pkey PRIMARY KEY (assignment_id, student, step);
ALTER TABLE ONLY public.homework_seeds
    ADD CONSTRAINT homework_seeds_pkey PRIMARY KEY (assignment_id, student, step);
ALTER TABLE ONLY public.homework_students
    ADD CONSTRAINT homework_students_code_hash_key UNIQUE (code_hash);
ALTER TABLE ONLY public.homework_students
    ADD CONSTRAINT homework_students_pkey PRIMARY KEY (assignment_id, student);
ALTER TABLE ONLY public.instructor_keys
    ADD CONSTRAINT instructor_keys_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.live_answers
    ADD CONSTRAINT live_answers_pkey PRIMARY KEY (question_id, round, voter);
ALTER TABLE ONLY public.presentations
    ADD CONSTRAINT presentations_pkey PRIMARY KEY (class_id);
ALTER TABLE ONLY public.questions
    ADD CONSTRAINT questions_class_id_number_key UNIQUE (class_id, number);
ALTER TABLE ONLY public.questions
    ADD CONSTRAINT questions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_pkey PRIMARY KEY (class_id, topic);
ALTER TABLE ONLY public.seats
    ADD CONSTRAINT seats_pkey PRIMARY KEY (class_id, number);
ALTER TABLE ONLY public.seats
    ADD CONSTRAINT seats_token_hash_class_id_key UNIQUE (token_hash, class_id);
ALTER TABLE ONLY public.shared_tables
    ADD CONSTRAINT shared_tables_key_id_key UNIQUE (key_id);
ALTER TABLE ONLY public.shared_tables
    ADD CONSTRAINT shared_tables_pkey PRIMARY KEY (class_id);
ALTER TABLE ONLY public.table_keys
    ADD CONSTRAINT table_keys_pkey PRIMARY KEY (key_id, public_key);
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT assignments_class_id_fkey FOREIGN KEY (class_id) REFERENCES public.classes(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.attendance
    ADD CONSTRAINT attendance_class_id_fkey FOREIGN KEY (class_id) REFERENCES public.classes(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.homework_answers
    ADD CONSTRAINT homework_answers_assignment_id_student_fkey FOREIGN KEY (assignment_id, student) REFERENCES public.homework_students(assignment_id, student) ON DELETE CASCADE;
ALTER TABLE ONLY public.homework_seeds
    ADD CONSTRAINT homework_seeds_assignment_id_student_fkey FOREIGN KEY (assignment_id, student) REFERENCES public.homework_students(assignment_id, student) ON DELETE CASCADE;
ALTER TABLE ONLY public.homework_students
    ADD CONSTRAINT homework_students_assignment_id_fkey FOREIGN KEY (assignment_id) REFERENCES public.assignments(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.live_answers
    ADD CONSTRAINT live_answers_question_id_fkey FOREIGN KEY (question_id) REFERENCES public.questions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.presentations
    ADD CONSTRAINT presentations_class_id_fkey FOREIGN KEY (class_id) REFERENCES public.classes(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.questions
    ADD CONSTRAINT questions_class_id_fkey FOREIGN KEY (class_id) REFERENCES public.classes(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_class_id_fkey FOREIGN KEY (class_id) REFERENCES public.classes(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.seats
    ADD CONSTRAINT seats_class_id_fkey FOREIGN KEY (class_id) REFERENCES public.classes(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.shared_tables
    ADD CONSTRAINT shared_tables_class_id_fkey FOREIGN KEY (class_id) REFERENCES public.classes(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.table_keys
    ADD CONSTRAINT table_keys_key_id_fkey FOREIGN KEY (key_id) REFERENCES public.shared_tables(key_id) ON DELETE CASCADE;
