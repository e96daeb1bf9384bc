// What passes between the page, its worker and the engine. web/src/request.rs and frame.rs have the engine's side.

interface Game {
  path: string | null;
  options: object;
  master: string | null;
  turn?: number;
}

interface PublishedFile {
  path: string;
  size: number;
  head: number[];
  summary: string | null;
  /** Gzip in base 64. A site has it in `script` instead. */
  packed?: string;
  script?: string;
}

/** What `trapdoor publish` puts in the page. */
interface Published {
  title: string;
  game: Game;
  files: PublishedFile[];
  /** The folder that a site's links start from. */
  library: string | null;
}

interface DroppedFile {
  path: string;
  blob: Blob;
}

/** Files of the visitor's, which are kept so that their game goes on. */
interface Opened {
  name: string;
  path: string;
  files: DroppedFile[];
  page: string;
  time: number;
}

/** Each request's fields, and its answer. */
interface EngineRequests {
  open: [{ game: Game & { isNew?: boolean; dice?: number } }, null];
  sort: [{ paths: string[] }, { saves: string[]; keys: string | null; recording: string | null }];
  key: [{ key: string }, null];
  paste: [{ text: string }, boolean];
  filter: [{ text: string }, null];
  highlight: [{ place: number }, null];
  insert: [{ path: string }, null];
  import: [{ path: string }, string];
  replay: [{ keys: string }, Replayed];
  transcript: [{}, string];
  items: [{}, { id: string; kind: string; time: string; about: string }[]];
  remove: [{ id: string }, null];
  debug: [{}, null];
  obey: [{ command: string }, null];
  pause: [{}, null];
  mark: [{ line: number }, null];
  list: [{ name: string | null }, null];
  turn: [{ turn: number }, null];
}

/** Those that the worker sees to itself. */
interface WorkerRequests {
  start: [{ link: string; isNew: boolean }, null];
  take: [{ files: DroppedFile[] }, Taken];
  takeDisk: [{ file: DroppedFile }, null];
  download: [Wanted, { name: string; bytes: Uint8Array<ArrayBuffer> }];
  opened: [{}, string[]];
  forget: [{ name: string }, null];
  link: [{}, string];
}

type Requests = EngineRequests & WorkerRequests;
type Wanted = { file: "recording" | "printout" | "patch" } | { file: "save" | "disk"; id: string };

interface Replayed {
  text: string;
  failure: string | null;
}

interface Taken {
  said: string[];
  /** The fragment of the page's address that leads back to what was opened. */
  link?: string;
  replayed?: Replayed;
}

interface Setup {
  engine: string;
  published: Published;
  /** The page's address, without its fragment. */
  page: string;
}

interface Call {
  id: number;
  name: keyof Requests;
  fields: object;
}

interface WorkerReport {
  answers?: { id: number; value?: unknown; error?: string }[];
  frame?: Frame;
  picture?: Uint8Array<ArrayBuffer>;
  sound?: Float32Array<ArrayBuffer>;
  /** Why saves are not being kept, or "". */
  unsaved?: string;
  /** Why this tab cannot go on. */
  fatal?: string;
}

interface Frame {
  pause: number | null;
  farewell: string | null;
  place: string;
  status: string;
  display: Display | null;
  wants: "line" | "key" | "";
  isBusy: boolean;
  hasTyped: boolean;
  hasPrintout: boolean;
  question: Question | null;
  side: { character: Sheet | null; map: Chart | null } | null;
  said: string;
  hushes: boolean;
  debugger: { isStopped: boolean; log: string[]; panes: Panes | null } | null;
}

interface Display {
  columns: number;
  graphicsRows: number;
  rows: [text: string, style: string][][];
}

interface Question {
  title: string;
  labels: string[];
  selected: number;
  filter: string;
  columns: { heading: string; is_number: boolean }[];
  cells: string[][];
  detail: string[];
  more: string | null;
}

interface Sheet {
  name: string;
  facts: [string, string][];
  carried: string[];
}

interface Chart {
  rooms: { x: number; y: number; name: string; label: string; note: string; untried: string[] }[];
  links: { from: number; to: number; way: string }[];
  here: number;
}

interface Panes {
  place: string;
  sources: string[];
  source: string | null;
  /** Only when they have changed. */
  rows: [line: number, text: string][] | null;
  marks: number[];
  line: number | null;
  statement: [number, number] | null;
  code: string[] | null;
  groups: [name: string, [name: string, value: string, isArray: boolean][]][];
  stack: string[];
  turns: [played: number, all: number];
}
