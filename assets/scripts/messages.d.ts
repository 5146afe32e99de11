// What the browser and the server say to each other. Only the type checker reads this file.

/** The browser's requests. dashboard/page/requests.py carries them out. */
export type Request =
  | { kind: "set"; lab: string; name: string; texts: string[] }
  | (PlotAction & { lab: string; name: string; x: number; y: number })
  | {
      kind: "select";
      lab: string;
      name: string;
      outline: Point[];
      how: SelectionChange | "toggle" | "undo";
      stroke: number;
    }
  | { kind: "select"; rows: string; how: SelectionChange | "toggle" }
  | { kind: "use selection"; step: "only" | "without" | "group"; group: string }
  | { kind: "compare" | "refresh" }
  | { kind: "zoom"; windows: Record<string, (number | null)[]> }
  | { kind: "edit"; lab: string; name: string; action: string; key: string; text: string }
  | { kind: "link"; query: string }
  | ({ kind: "resume"; query: string } & StoredVisit)
  | { kind: "lab"; key: string }
  | { kind: "page"; page: "home" | "data" }
  | { kind: "lesson"; place: string }
  | { kind: "forget"; lesson: string }
  | { kind: "choose"; index: number }
  | { kind: "reply"; text: string }
  | { kind: "browse"; row: number; column: number; only_selected?: boolean }
  | { kind: "add"; name: string; texts: string[] }
  | { kind: "remove"; name: string; text: string }
  | { kind: "remove column"; name: string }
  | { kind: "send" }
  | { kind: "export"; names: string[]; preview: string; edits: Record<string, FigureFields>; zoom: string }
  | { kind: "preview" | "replace"; text: string; replaces: string }
  | { kind: "save"; zoom: string; figure_edits: StoredEdits }
  | { kind: "share"; base: string; zoom: string }
  | { kind: "afresh" | "pin" | "present" | "check" | "solution" | "poll" }
  | { kind: "cancel file"; upload: number }
  | FileRequest;

/** A drag moves the handle in row `index`. */
export type PlotAction = { kind: "tap" } | { kind: "drag"; index: number };
export type SelectionChange = "replace" | "add" | "remove";
export type Point = [x: number, y: number];
export type FileRequest = { kind: "file"; file: File; upload: number; offset: number; pasted: boolean };
export type StoredVisit = { visit: string; address: string; tables: string[] };

/** The server sends the parts that changed as JSON, with their arrays of numbers as bytes, or else a file to save. */
export type ServerMessage = { news: string; arrays?: ArrayBuffer } | Download;
export type Download = { name: string; content: ArrayBuffer };

/** The parts that changed. The arrays of their figures and rows lie among the message's bytes. */
export type News = Partial<Omit<Parts, "patches">> & {
  patches?: FigurePatch<PackedColumn>[];
  row_details?: RowDetails;
  ahead?: AheadReply;
};

/** Asks what a slider would show at one value. It passes by the queue. With a blank text, it only times the network. */
export type AheadRequest = { kind: "ahead"; ticket: number; lab: string; name: string; text: string };

/** Each `AheadRequest` gets one. If it `has_view`, the news beside it lead from the server's last view to that one. */
export interface AheadReply {
  ticket: number;
  has_view: boolean;
  /** How long the request spent in the server. */
  seconds: number;
  /** For so many seconds the server wants no more of these requests. */
  pause: number;
}

/** The parts of the page, each of which the server sends again when it changes. */
export interface Parts {
  /** The id of the request that was answered last. */
  answered: number;
  /** It is empty unless the server is still computing. */
  working: { seconds?: number; task?: string; share?: number; is_reading?: boolean };
  /** Whether the server has no place for this visitor. */
  full: boolean;
  bytes_coming: number;
  refused_upload: number;

  lab: string;
  display: { page: "" | "home" | "data" | "recap"; mode: "" | "present"; is_pinned: boolean };
  /** Changes with one `cause` share an entry in the browser's history. */
  /** `reopened` is the link in a workspace that has just been opened, with its zoom. */
  address: { query: string; cause: string; title: string; reopened: string };
  visit: unknown;
  tables: [fingerprint: string, text: string][];

  specs: ControlSpec[];
  states: Record<string, ControlStates[ControlKind] & { unfold?: boolean }>;

  heading: Heading;
  /** A value for the CSS property `grid-template`. */
  grid: string;
  /** The name of the plot or table that the view is about. */
  main_plot: string;
  captions: Caption[];
  /** A link to the present table, from which each `LabLink` starts. */
  table_link?: string;
  descriptions: string[];
  patches: FigurePatch[];
  /** A name for the data in view, and a count of the steps that were no drag. The axes start afresh with either. */
  scene: string;
  jumps: number;
  /** The rows whose labels are pinned, and the setting `log_axes`. An exported page has no such part. */
  annotations: { labelled: number[]; log_axes: string[] };
  sheets: ResultTable[];
  refusal: { message?: string; wants_file?: boolean; answers?: Offer[]; lines?: FileLine[] };
  reading: string;
  formula: string;
  notes: [tone: string, text: string, offers: Offer[]][];
  /** Those of the table's columns and groups, which are not terms of the glossary. */
  names: string[];

  /** The SVG of the home page's pictures. It is sent only if the HTML came without them. */
  pictures: Record<string, string>;
  open_file: { title: string; about: string; link: string; labs: Suggestion[] | null } | null;
  suggestions: Suggestion[] | null;
  table: DataWindow;
  /** These two are sent once a form for a new step asks for a preview. */
  form_facts: { columns: ColumnFacts[]; functions: [name: string, example: string][] };
  preview: StepPreview;
  /** It is empty while no rows are selected. */
  selection: { words?: string; divides_table?: boolean; group_name?: string };
  comparison:
    | { sides: string[]; lines: ComparisonLine[]; note: string; problem?: undefined }
    | { lines?: undefined; problem?: string };
  lesson: Lesson | { name?: undefined };
  /** Those of a workspace that has just been opened. */
  reopened_edits: StoredEdits;
  exports: (ExportList & { preview?: undefined }) | { files?: undefined; preview?: FigurePreview; problem?: string };
  share:
    | { link: string; code: string[] | null; lacks_file: boolean; cautions: string[]; step: string }
    | { link?: undefined };
}

/** A button that the server proposes. */
export type Offer = [label: string, request: Request];
export type Suggestion = { title: string; reason: string; link: string; is_main: boolean };
export type GlossaryEntry = [term: string, means: string, also: string[], unless: string[]];
export type FileLine = [number: number, cells: string[]];

// The controls

export type Option = [value: string, label: string];

interface ControlDetails {
  menu: { options: Option[] };
  segments: { options: Option[] };
  checklist: { options: Option[] };
  data: { groups: [label: string, options: Option[]][] };
  box: { placeholder?: string };
  mixture: { most: number };
  factors: { designs: [label: string, texts: string[]][] };
  slider: { log: boolean; whole: boolean; plays: boolean; rules: Option[] };
  area: {};
  entries: {};
  flag: {};
  seed: {};
  steps: {};
}

export interface ControlStates {
  menu: { text: string };
  segments: { text: string };
  checklist: { chosen: string[] };
  data: { text: string; about: string };
  box: { text: string };
  area: { text: string };
  mixture: { components: string[][] };
  factors: { texts: string[]; factors: [name: string, labels: string[]][] };
  slider: { text: string; rule: string; unit: string; bounds: SliderRange | null };
  entries: { boxes: NameBox[]; removable: [words: string, key: string][]; hint: string };
  flag: { text: string };
  seed: { text: string };
  steps: { steps: [words: string, name: string, text: string, formula: [name: string, source: string] | null][] };
}

export type NameBox = [key: string, label: string, name: string, placeholder: string, isFlipped: boolean];

export type ControlKind = keyof ControlDetails;

export type ControlSpec<Kind extends ControlKind = ControlKind> = ControlDetails[Kind] & {
  kind: Kind;
  name: string;
  label: string;
  help?: string;
  section: "main" | "data" | "more";
  half?: boolean;
  /** Whether its value can only be read, and not typed, as on a static site. */
  is_read_only?: boolean;
};

/** Makes one kind of control. `set` asks the server to give the setting these values. */
export type ControlBuilder<Kind extends ControlKind> = (
  spec: ControlSpec<Kind>,
  set: (...texts: string[]) => void,
) => Control<Kind>;

export interface Control<Kind extends ControlKind = ControlKind> {
  node: HTMLElement;
  /** While `waiting`, the visitor is ahead of the server, and the control must not jump back. */
  update(state: ControlStates[Kind], waiting: boolean): void;
}

export type SliderRange = { low: number; high: number; step: number; value: number; marks: [string, number][] };

// The results

export interface Heading {
  title: string;
  lead: string;
  /** A view that cannot be shown has a `need`, which says why. */
  tabs: [view: string, title: string, need: string][];
  setting?: string;
  shown?: string;
  back?: [lab: string, title: string];
}

/** A way to another lab, which opens on the same table with these settings. */
export interface LabLink {
  label: string;
  lab: string;
  fields: Record<string, string[]>;
}

export interface Caption {
  name: string;
  title: string;
  keys: LegendKey[];
  square: boolean;
  /** How many names run down the side. */
  names: number;
  /** They divide the plot into equal panels, by rows from the top. */
  links: LabLink[][];
  taps: boolean;
  slides: boolean;
  drags: boolean;
  /** Whether a drag selects an area, a range of x, or nothing. */
  selects: "xy" | "x" | "";
}

export interface Swatch {
  shape: "line" | "rule" | "circle" | "ring" | "triangle" | "inverted_triangle" | "square" | "diamond" | "area";
  colour: string;
  opacity: number;
  width?: number;
  dash?: number[];
}

export type LegendKey = Swatch & { label: string };
export type Cell = [text: string, tone: string, hint: string, colour: string];

/** It has a key and a value for each row. Without options it is a tick box. */
export type ColumnEditor = [
  column: number,
  setting: string,
  action: string,
  keys: string[],
  values: (string | null)[],
  options: Option[],
];

export interface ResultTable {
  editors: ColumnEditor[];
  name: string;
  title: string;
  header: string[];
  rows: Cell[][];
  footer: Cell[][];
  /** A click on a row gives this setting the row's value in `picks`. */
  setting: string;
  picks: string[];
  picked: string;
  /** A click on a row opens the row's link, if there are any. */
  links: LabLink[];
}

/** What changed in one figure. A new figure also has its `blueprint`: the frame, and then each layer. */
export interface FigurePatch<Column = ArrayLike<number>> {
  name: string;
  blueprint?: string[];
  /** Figures share an axis's range if they give it the same name here. */
  links?: [x: string, y: string];
  frame?: FramePatch;
  layers: Record<number, LayerPatch<Column>>;
  /** Whether the plot now shows other data. */
}

export interface LayerPatch<Column = ArrayLike<number>> {
  data: Partial<Record<string, Column>>;
  name?: string;
  glyph?: object;
  about?: LayerFacts;
  /** The number in the file of each observation. */
  rows?: Column;
  /** The number of each cell, if its colour does not give it. */
  numbers?: Column;
}

export interface LayerFacts {
  label: string;
  /** Whether it draws rows of the table. */
  observes?: boolean;
  /** Whether it stands for more rows than it draws. */
  is_thinned?: boolean;
  /** Whether the places of its points differ from their values, as at the edge of a plot. */
  is_displaced?: boolean;
  /** Whether its bars only shade ranges of x, from the bottom of the plot to its top. */
  is_background?: boolean;
}

/** The rows that are drawn for the first time. A `heading` replaces all that came before it. */
export interface RowDetails {
  heading?: { label_by: string; choices: string[]; columns: RowColumn[] };
  numbers?: PackedArray;
  labels?: string[];
  /** One list for each column. */
  values?: PackedColumn[];
}

export type RowColumn = { name: string; title: string; is_date?: boolean; digits?: number };

export interface FramePatch {
  axes: [x: AxisPatch, y: AxisPatch];
  /** The least margins, in pixels. */
  left: number;
  bottom: number;
  most_ticks: number;
  square: boolean;
  /** Whether the figure is drawn for presentation mode. */
  bold: boolean;
}

export type AxisPatch = {
  range: [number, number];
  /** Whether the axis must show exactly this range, and may not hold on to an earlier one. */
  is_fixed?: true;
  label: string;
  scale?: "log" | "date" | "percent";
  ticks?: number[];
  names?: string[];
};
export type PackedColumn = PackedArray | string | PackedColumn[];

/** Where an array lies among a message's bytes. If it `returns`, its second half is the first in reverse. */
export interface PackedArray {
  dtype: "float32" | "float64" | "int8" | "uint8" | "uint16" | "uint32" | "int32";
  shape: number[];
  bytes: [start: number, end: number];
  returns?: boolean;
}

/** How one column differs between the selected rows and the rest. */
export interface ComparisonLine {
  name: string;
  distance: number;
  distance_text: string;
  contrast: string;
  details: string[];
  /** The heights of the bars, from 0 to 1, for the selected rows and for the rest. */
  bars: number[][];
  /** The ends of the scale, or the name of each category. */
  labels: string[];
  is_numeric: boolean;
}

// The data page

export type Paging = [first: number, shown: number, all: number, pageSize: number];

export interface DataWindow {
  title: string;
  rows: Paging;
  columns: Paging;
  numbers: string[];
  selected: boolean[];
  /** It is null while no row of the table is selected. */
  only_selected: boolean | null;
  names: string[];
  heads: ColumnSummary[];
  /** One list for each column. */
  cells: string[][];
}

export interface ColumnSummary {
  name: string;
  title: string;
  label: string;
  /** It is blank while the type is in doubt. */
  kind: "" | "as_number" | "as_date" | "as_text";
  blanks: string;
  is_logged: boolean;
  /** Whether a step of the preparation computed it. */
  is_derived: boolean;
  bars: number[];
  ends: string[];
  levels: string[];
  /** A questionnaire's answers, if the column could be put in their order. */
  answers: string[] | null;
}

export interface ColumnFacts {
  name: string;
  kind: "number" | "date" | "text";
  /** Its distinct values, if it has only a few. */
  values: [value: string, label: string][];
  /** The lowest and the highest of its numbers. */
  ends: number[];
  is_subject: boolean;
  is_time: boolean;
  is_measure: boolean;
}

export type StepPreview =
  | { problem?: string; words?: undefined; heads?: undefined; cells?: undefined; summary?: undefined }
  | {
      problem?: undefined;
      words: string;
      heads: [string, boolean][];
      cells: string[][];
      summary: ColumnSummary | null;
    };

// Lessons and exports

export type Paragraph = [tag: "" | keyof HTMLElementTagNameMap, text: string][];

export interface Lesson {
  name: string;
  title: string;
  steps: { title: string; kind: "" | "ask" | "write" | "task" }[];
  /** On the recap page it is the number of steps. */
  index: number;
  /** The name of the plot or table that the step is about. A blank name means the view's main plot. */
  plot?: string;
  /** Whether the step's task is solved in another view. */
  needs_tabs?: boolean;
  /** A mistake in the lesson's file. It takes the place of the text. */
  mistake?: string;
  text?: Paragraph[];
  question?: Paragraph[];
  choices?: [words: Paragraph[], mark: string][];
  box?: AnswerBox;
  is_open?: boolean;
  verdict?: [code: string, words: string];
  /** What a wrong choice or a missed goal is told. */
  feedback?: Paragraph[];
  explanation?: Paragraph[];
  homework?: Homework;
  /** These two belong to the recap page. */
  recap?: Paragraph[];
  next?: [] | [name: string, title: string];
}

/** A student's progress in an assignment. Until they have given a name or a code, there is no `student`. */
export interface Homework {
  class_name: string;
  is_open: boolean;
  reveals_early: boolean;
  questions?: number;
  student?: { name: string; number: number };
  /** For each step. A mark that is not yet revealed is only "saved". */
  marks?: ("" | "saved" | "right" | "wrong" | "written" | "skipped")[];
  /** The last step that may be opened. */
  furthest?: number;
  /** These two belong to the overview. */
  answers?: string[];
  score?: [correct: number, marked: number] | null;
}

/** The box for a typed answer. `given` and `right` are blank until they are due. */
export interface AnswerBox {
  kind: "number" | "text";
  unit: string;
  /** Why the latest answer could not be read. */
  problem: string;
  given: string;
  right: string;
}

export interface ExportList {
  files: [section: string, title: string, form: string, name: string][];
  figures: PrintFigure[];
  /** The tables that can be copied, by the names of their files. */
  tables: Record<string, ApaTable>;
  methods: string;
  /** What could not be drawn in the figures that were just saved. */
  problems: string[];
}

export type FigureFields = Record<string, string | boolean>;
export type StoredEdits = { shared: FigureFields; figures: Record<string, FigureFields> };
/** Its edits are kept under `key`, and `fields` hold what it has without them. */
export type PrintFigure = { name: string; key: string; fields: FigureFields };
export type FigurePreview = { name: string; image: string; problems: string[] };

export type Run = [text: string, isBold: boolean, isItalic: boolean];
export interface ApaTable {
  number: number;
  title: string;
  header: Run[][];
  rows: Run[][][];
  holds_numbers: boolean[];
  note: Run[];
}
