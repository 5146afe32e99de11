// What the instructor's pages are told about homework. Only the type checker reads this file.

export type Mark = "right" | "wrong" | "written" | "skipped";
export type ListedAssignment = { id: string; class_id: string; title: string; is_open: boolean; students: number };
export type OfferedLesson = { name: string; title: string; about: string; is_own: boolean };

export interface Results {
  id: string;
  title: string;
  class_name: string;
  is_open: boolean;
  reveals_early: boolean;
  link: string;
  qr: string[];
  /** Whether the link works only on the server's own computer. */
  is_local: boolean;
  /** How many of the questions are marked. */
  marked: number;
  /** The numbers of the steps that open only once the assignment is closed. */
  held_back: number[];
  /** The numbers of the steps that start from the outcome of an earlier prediction. */
  with_outcomes: number[];
  students: StudentResults[];
  questions: QuestionResults[];
}

export interface StudentResults {
  number: number;
  name: string;
  has_namesake: boolean;
  started: number;
  score: number;
  /** One for each question. */
  marks: (Mark | "")[];
}

export interface QuestionResults {
  step: number;
  title: string;
  kind: "choice" | "number" | "text" | "task";
  question: string;
  right_answer: string;
  /** Whether the right answer depends on the student's sample. */
  varies: boolean;
  counts: Record<Mark, number>;
  wrong_answers: [words: string, count: number][];
  texts: [student: number, name: string, text: string][];
}

export interface StoredAnswer {
  step: number;
  title: string;
  mark: Mark;
  words: string;
  question: string;
  right_answer: string;
  answered: number;
}
