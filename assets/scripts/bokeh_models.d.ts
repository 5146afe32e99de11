// Bokeh's models, narrowed to the kinds that the server's blueprints hold and to the public properties in use.

export interface Model {
  type: string;
  name: string;
  tags: string[];
  change: { connect(listener: () => void): void; emit(): void };
  setv(values: object, options?: { silent?: boolean; check_eq?: boolean }): void;
}

export interface Figure extends Model {
  x_range: Range;
  y_range: Range;
  x_scale: Model;
  y_scale: Model;
  below: Axis[];
  left: Axis[];
  center: { dimension: 0 | 1; axis: Axis }[];
  renderers: Layer[];
}

export interface Range extends Model {
  start: number;
  end: number;
  reset_start: number;
  reset_end: number;
  reset(): void;
}

export interface Axis extends Model {
  axis_label: PlainText | null;
  major_label_text_font_size: string;
  major_label_overrides: Map<number, PlainText>;
  ticker: Model & { ticks: number[]; desired_num_ticks: number };
}

export interface Layer extends Model {
  data_source: DataSource;
  glyph: Model & Partial<Record<"line_color" | "fill_color" | "text_color", { value?: string }>>;
}

export interface DataSource extends Model {
  data: Record<string, ArrayLike<number>>;
  get_length(): number;
}

export interface PlainText {
  text: string;
}
