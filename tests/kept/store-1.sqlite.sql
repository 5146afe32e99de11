-- The student's resume code is 4ESJ-K2F2-STR6
BEGIN TRANSACTION;
CREATE TABLE allowances (
	name TEXT NOT NULL, 
	full_at DOUBLE NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "allowances" VALUES('wrong codes',1.79876767388670897479e+09);
INSERT INTO "allowances" VALUES('wrong codes 55',1.7987676748872270584e+09);
CREATE TABLE assignments (
	id TEXT NOT NULL, 
	class_id TEXT NOT NULL, 
	lesson TEXT NOT NULL, 
	title TEXT NOT NULL, 
	content BLOB NOT NULL, 
	"plan" TEXT NOT NULL, 
	reveals_early BOOLEAN NOT NULL, 
	is_open BOOLEAN NOT NULL, 
	students INTEGER NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE
);
INSERT INTO "assignments" VALUES('bx252u8mbvdd9b9u','de0cecd417455371','typed','Typed answers',X'76657273696F6E3A20320A7469746C653A20547970656420616E73776572730A61626F75743A204E756D6572696320616E6420667265652D74657874207175657374696F6E732E0A0A232320416E206162736F6C75746520746F6C6572616E63650A6C696E6B3A203F763D32266C61623D6C6F63616C26646174613D6D6379636C65267370616E3D302E330A706C6F743A206669740A636F6E74726F6C733A207370616E0A0A61736B3A20486F77206D616E792064656772656573206F662066726565646F6D20646F65732061207370616E206F66207B7468656E2E73657474696E67732E7370616E7D20676976653F0A6E756D6265723A207468656E2E64660A77697468696E3A20302E350A666565646261636B3A2053657420746865207370616E2066697273742C20616E64207468656E2072656164207468652064656772656573206F662066726565646F6D2E0A7468656E3A207370616E3D302E320A6578706C61696E3A2054686520736D616C6C6572207370616E206769766573207B7468656E2E64667C317D2E0A0A232320412072656C617469766520746F6C6572616E63652C20616E64206120756E69740A7365743A207370616E3D302E330A0A61736B3A20576861742070657263656E74616765206F66207468652076617269616E636520646F65732074686520666974206578706C61696E3F0A6E756D6265723A20313030202A20725F737175617265640A77697468696E3A2032250A756E69743A20250A6578706C61696E3A2052C2B2206973207B725F737175617265647C31257D2E0A0A23232041206672656520746578740A7365743A207370616E3D302E390A0A77726974653A2057687920646F6573207468697320666974206D6973730A746865206C6F77657374206F62736572766174696F6E733F0A7468656E3A207370616E3D302E330A6578706C61696E3A20456163682077696E646F7720686F6C6473206D6F7374206F662074686520646174612E0A','[{"title": "An absolute tolerance", "kind": "number", "question": "How many degrees of freedom does a span of 0.2 give?", "choices": [], "right_answer": "11.19 \u00b1 0.5", "sample": null, "is_held_back": false, "shows_an_outcome": false}, {"title": "A relative tolerance, and a unit", "kind": "number", "question": "What percentage of the variance does the fit explain?", "choices": [], "right_answer": "77.4% \u00b1 1.5 percentage points", "sample": null, "is_held_back": false, "shows_an_outcome": false}, {"title": "A free text", "kind": "text", "question": "Why does this fit miss the lowest observations?", "choices": [], "right_answer": "", "sample": null, "is_held_back": false, "shows_an_outcome": false}]',0,1,1,1.79876767425984096524e+09);
CREATE TABLE attendance (
	class_id TEXT NOT NULL, 
	process TEXT NOT NULL, 
	present TEXT NOT NULL, 
	following TEXT NOT NULL, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (class_id, process), 
	FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE
);
CREATE TABLE classes (
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	code TEXT NOT NULL, 
	link_token TEXT NOT NULL, 
	is_open BOOLEAN NOT NULL, 
	seats INTEGER NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (code), 
	UNIQUE (link_token)
);
INSERT INTO "classes" VALUES('bdfce99f609294af','Last year','VNA3FX','5FFXU6D6K4ME2WMB',0,0,1.79876766962431406974e+09);
INSERT INTO "classes" VALUES('de0cecd417455371','Statistics 2','698BHN','27XX7JANEX4K5BYH',1,3,1.79876766972349786755e+09);
CREATE TABLE homework_answers (
	assignment_id TEXT NOT NULL, 
	student INTEGER NOT NULL, 
	step INTEGER NOT NULL, 
	mark TEXT NOT NULL, 
	given TEXT NOT NULL, 
	words TEXT NOT NULL, 
	question TEXT NOT NULL, 
	right_answer TEXT NOT NULL, 
	answered DOUBLE NOT NULL, 
	PRIMARY KEY (assignment_id, student, step), 
	FOREIGN KEY(assignment_id, student) REFERENCES homework_students (assignment_id, student) ON DELETE CASCADE
);
INSERT INTO "homework_answers" VALUES('bx252u8mbvdd9b9u',1,0,'wrong','12','12','How many degrees of freedom does a span of 0.2 give?','11.19 ± 0.5',1.79876767680769920343e+09);
INSERT INTO "homework_answers" VALUES('bx252u8mbvdd9b9u',1,1,'right','77','77%','What percentage of the variance does the fit explain?','77.4% ± 1.5 percentage points',1.79876767715504574775e+09);
INSERT INTO "homework_answers" VALUES('bx252u8mbvdd9b9u',1,2,'written','Because it is smooth.','Because it is smooth.','Why does this fit miss the lowest observations?','',1.79876767767293834678e+09);
CREATE TABLE homework_seeds (
	assignment_id TEXT NOT NULL, 
	student INTEGER NOT NULL, 
	step INTEGER NOT NULL, 
	seed INTEGER, 
	PRIMARY KEY (assignment_id, student, step), 
	FOREIGN KEY(assignment_id, student) REFERENCES homework_students (assignment_id, student) ON DELETE CASCADE
);
CREATE TABLE homework_students (
	assignment_id TEXT NOT NULL, 
	student INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	code_hash TEXT NOT NULL, 
	seed INTEGER NOT NULL, 
	started DOUBLE NOT NULL, 
	PRIMARY KEY (assignment_id, student), 
	FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE, 
	UNIQUE (code_hash)
);
INSERT INTO "homework_students" VALUES('bx252u8mbvdd9b9u',1,'Zoë','6bd61488ca17a2717bf46998edf6ee530a8a74a327736e8e4774eeaab19c4e4f',807286955,1.79876767430842018132e+09);
CREATE TABLE instructor_keys (
	"key" TEXT NOT NULL, 
	created DOUBLE NOT NULL, 
	is_replacement BOOLEAN NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "instructor_keys" VALUES('the-key-that-the-server-printed',1.79876766961873960494e+09,0);
CREATE TABLE live_answers (
	question_id TEXT NOT NULL, 
	round INTEGER NOT NULL, 
	voter TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	serial INTEGER NOT NULL, 
	is_hidden BOOLEAN NOT NULL, 
	PRIMARY KEY (question_id, round, voter), 
	FOREIGN KEY(question_id) REFERENCES questions (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "live_answers" VALUES('c8ef53abd75f3dc6',1,'36f4c43916f01a7d6a3d02267e4f703f','1',1,0);
INSERT INTO "live_answers" VALUES('c8ef53abd75f3dc6',1,'d2cab993f14d1a9e9be13674a1fdda04','1',1,0);
INSERT INTO "live_answers" VALUES('c8ef53abd75f3dc6',1,'f5eb31625e373da9ec7a32ee321b7faa','2',1,0);
CREATE TABLE presentations (
	class_id TEXT NOT NULL, 
	link TEXT NOT NULL, 
	encrypted_link BLOB, 
	withheld TEXT NOT NULL, 
	process TEXT NOT NULL, 
	is_paused BOOLEAN NOT NULL, 
	recalls INTEGER NOT NULL, 
	PRIMARY KEY (class_id), 
	FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE
);
INSERT INTO "presentations" VALUES('de0cecd417455371','?v=2&lab=density&data=faithful&x=waiting&bounds=auto&bandwidth=3&kernel=gaussian&scale=auto&show=estimate',NULL,'','09c62448504cef8f',0,0);
CREATE TABLE questions (
	id TEXT NOT NULL, 
	class_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	content TEXT NOT NULL, 
	stage TEXT NOT NULL, 
	round INTEGER NOT NULL, 
	asked DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (class_id, number), 
	FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE
);
INSERT INTO "questions" VALUES('c8ef53abd75f3dc6','de0cecd417455371',1,'{"question": {"kind": "choice", "words": [[["", "What grows with h?"]]], "choices": [[[["", "Bias"]]], [[["", "Variance"]]]], "unit": "", "right": 1, "tolerance": 0}, "context": [], "place": "", "explanation": [], "feedback": {}, "sample": "", "candidates": []}','closed',1,1.79876767293786191939e+09);
CREATE TABLE revisions (
	class_id TEXT NOT NULL, 
	topic TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	PRIMARY KEY (class_id, topic), 
	FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE
);
INSERT INTO "revisions" VALUES('bdfce99f609294af','class',2);
INSERT INTO "revisions" VALUES('bdfce99f609294af','question',1);
INSERT INTO "revisions" VALUES('de0cecd417455371','class',1);
INSERT INTO "revisions" VALUES('de0cecd417455371','presentation',1);
INSERT INTO "revisions" VALUES('de0cecd417455371','seats',3);
INSERT INTO "revisions" VALUES('de0cecd417455371','attendance',6);
INSERT INTO "revisions" VALUES('de0cecd417455371','question',2);
INSERT INTO "revisions" VALUES('de0cecd417455371','answers',3);
CREATE TABLE seats (
	class_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	token_hash TEXT NOT NULL, 
	PRIMARY KEY (class_id, number), 
	UNIQUE (token_hash, class_id), 
	FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE
);
INSERT INTO "seats" VALUES('de0cecd417455371',1,'30076ddfe8c5190deef96ad017a867d08b67619555f81b18d0d4d7b41335fab7');
INSERT INTO "seats" VALUES('de0cecd417455371',2,'d535febc8fc55985c2176c69c5545b7c832ca882eb334e6d211964ecdde4012c');
INSERT INTO "seats" VALUES('de0cecd417455371',3,'4436ba148fdf09d9749c63af49298ffcb4bfc337ea1785eceffde84850723dd1');
CREATE TABLE shared_tables (
	class_id TEXT NOT NULL, 
	share_id TEXT NOT NULL, 
	key_id TEXT NOT NULL, 
	encrypted_table BLOB NOT NULL, 
	PRIMARY KEY (class_id), 
	FOREIGN KEY(class_id) REFERENCES classes (id) ON DELETE CASCADE, 
	UNIQUE (key_id)
);
CREATE TABLE smoothlab_schema (
	version INTEGER NOT NULL
);
INSERT INTO "smoothlab_schema" VALUES(1);
CREATE TABLE table_keys (
	key_id TEXT NOT NULL, 
	public_key TEXT NOT NULL, 
	encrypted_key BLOB, 
	PRIMARY KEY (key_id, public_key), 
	FOREIGN KEY(key_id) REFERENCES shared_tables (key_id) ON DELETE CASCADE
);
COMMIT;
