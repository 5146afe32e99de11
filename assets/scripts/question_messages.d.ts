// What the browser and the server say to each other about live questions. Only the type checker reads this file.

import type { Paragraph } from "./messages";

export type Stage = "open" | "closed" | "tally" | "answer";

export interface TallyRow {
  label: Paragraph[];
  /** That of a choice. Other rows have none. */
  letter: string;
  /** For each round, how many gave an answer of this row, and how many of those are marked as right. */
  counts: number[];
  right: number[];
  is_right: boolean;
}

export interface Results {
  id: string;
  kind: "choice" | "number" | "text" | "eye";
  tally?: { totals: number[]; rows: TallyRow[]; left_out: number };
  reading?: Paragraph[];
  explanation?: Paragraph[];
}

/** The results are absent until the presenter shows them. */
export interface LiveQuestion extends Results {
  stage: Stage;
  round: number;
  may_repeat: boolean;
  has_answer: boolean;
  /** The lesson's step, if the question comes from one. */
  place: string;
  context: Paragraph[];
  words: Paragraph[];
  choices: Paragraph[][];
  unit: string;
  /** The verdicts, one for each stop, come with the answer. */
  slider?: { label: string; stops: [value: number, text: string][]; verdicts?: [isGood: boolean, words: string][] };
}

export interface OwnAnswer {
  id: string;
  round: number;
  answer: string;
  /** It counts the student's changes in this round. */
  serial: number;
  is_right?: boolean | null;
  feedback?: Paragraph[];
}

export type PastQuestion = { id: string; words: Paragraph[]; asked: number; is_ended: boolean };

declare module "./messages" {
  interface Parts {
    question: LiveQuestion | { id?: undefined };
    own_answer: OwnAnswer | { id?: undefined };
    /** How many have answered in the present round. Only a presenter is told. */
    answer_count: number;
  }
}
