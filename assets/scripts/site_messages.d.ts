// What the files of a static site hold. dashboard/static_site/recording.py writes them. Only the type checker reads this file.

import type { Lesson, News } from "./messages";

/** It comes with the site's script. */
export interface Contents {
  folder: string;
  /** The name of each step's file, by the step's place in a link. */
  steps: Record<string, string>;
  recaps: Record<string, Lesson>;
}

export interface Step {
  title: string;
  /** The lesson's panel, by the answer as a link spells it. */
  panels: Record<string, Lesson>;
  /** The panel after a typed answer that cannot be read. That for "comma" is about the text 1,234. */
  unread?: Record<string, Lesson>;
  /** A numeric question's right answers, and its panels. `suffix` follows a number that is shown. */
  number?: { range: [number, number]; right: Lesson; wrong: Lesson; unit: string; suffix: string };
  /** The step starts in the first grid, and ends in the last. */
  grids: Grid[];
  /** The position to which an answer leads, if it changes the state. */
  end: string | null;
}

/** All combinations of some settings. A position is the index of each one's option, joined by commas. */
export interface Grid {
  dimensions: Dimension[];
  /** The whole view at the start, as it is usually drawn and as it is in presentation mode. */
  first_views: [usual: News, presented: News];
  /** The link of each position, without an answer. */
  queries: Record<string, string>;
  /** The positions that need no other file. */
  at_hand: Record<string, Recorded>;
  files: { name: string; positions: string[] }[];
}

export interface Dimension {
  name: string;
  kind: string;
  options: string[][];
  start: number;
  /** Where each option of a slider lies on its track. */
  places: (number | null)[];
  /** The dimensions that return to their start when this one is moved. */
  excludes: string[];
}

export interface Recorded {
  /** What turns each of the grid's first views into this position's. */
  views: [usual: News, presented: News];
  /** What "Check" changes in the panel of a task. */
  checked?: Partial<Lesson>;
}

/** For each setting that a gesture changes, the places on a plot that stand for its options. */
export type Spots = Record<string, [x: number | null, y: number | null, option: number][]>;
/** A recorded view has one more part, `gestures`, with these for each plot. */
export type Gestures = { tap?: Spots; drags?: Spots[] };

export type SiteFile<Data> = { data: Data; arrays: ArrayBuffer };
