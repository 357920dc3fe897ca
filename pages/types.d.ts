// What `src/page/` sends.

interface Problem {
  severity: "error" | "warning";
  code: string;
  message: string;
  help: string | null;
  file: string | null;
  line: number | null;
  extent?: [number, number] | null;
}

interface Answer<T> {
  value?: T;
  errors?: Problem[];
  state?: TableState;
}

interface TableState {
  version: string;
  fight: Fight | null;
  players: string;
  real_dice: string;
}

interface Line {
  kind: string;
  text: string;
}

interface Told {
  told: Line[];
  warnings: Problem[];
}

interface Field {
  name: string;
  about: string;
  kind: "number" | "text" | "flag" | "yes/no" | "one" | "some" | "creature" | "effect";
  choices: string[];
  required: boolean;
  value?: string;
  usual?: boolean;
}

interface Named {
  name: string;
  about: string;
  fields: Field[];
}

interface Deed extends Named {
  kind: "type" | "action" | "command";
  each_target: boolean;
  costs: string | null;
}

interface Slot {
  name: string;
  combatant: number | null;
  count: number | null;
  card?: string | null;
  together: number | boolean | null;
  state: "done" | "now" | "waiting" | "later";
}

interface Gauge {
  name: string;
  now: number;
  most: number;
  extra: number;
}

interface Token {
  name: string;
  left: number;
  spent: number;
}

interface Effect {
  text: string;
  ends: string | null;
}

interface Seen {
  name: string;
  party: boolean;
  out: boolean;
  suspended: boolean;
  health?: string | null;
  gauges: Gauge[];
  tokens: Token[];
  effects: Effect[];
}

interface Combatant extends Seen {
  side: string;
  group: number;
  hidden: boolean;
  stats: Record<string, string | number | boolean>;
  notes?: Record<string, string>;
  effects: (Effect & { name: string; handle: string })[];
  /** Each as its kind and its name. Known only for the one acting and the one selected. */
  allowed: string[] | null;
}

interface Question {
  chooser: string;
  text: string;
  choices: string[];
  default: string;
  field?: Field;
  rolls?: [string, string][];
  plans?: [string, string][];
  /** The stats that a number after a plan may set. */
  numbers?: string[];
}

interface Board<Creature = Seen> {
  title: string;
  seconds: number | null;
  round: number | null;
  count: number | null;
  over: boolean;
  has_secret_places: boolean;
  counters: Record<string, string | number | boolean>;
  slots: Slot[];
  combatants: Creature[];
}

interface Fight extends Board<Combatant> {
  acting: string | null;
  actor: number | null;
  turn: number;
  started: boolean;
  question: Question | null;
  log: { command: string; lines: Line[] }[];
  can_redo: boolean;
  save: string | null;
  real_dice: string;
  controls: {
    actions: Deed[];
    effects: Named[];
    durations: Named[];
    columns: Field[];
    can_hide: boolean;
    can_name_next: boolean;
  };
}

/** What the parts of the DM's screen share. */
interface Desk {
  fight: Fight;
  /** The names that are ticked. */
  selected: string[];
  select(names: string[]): void;
  /** Gives false if the line was not understood, and so is worth correcting. */
  send(line: string): Promise<boolean>;
}

interface Listed {
  id: string;
  kind: "ruleset" | "house-rule";
  title: string;
  about: string;
  misfit: string | null;
  built_in: boolean;
}

interface Described {
  catalog: Listed[];
  options: Field[];
  columns: Field[];
  errors: Problem[];
}

type Cells = [string, string][];

/** What an element can be given to hold. */
type Child = Node | string | number | null | undefined | false | Child[];
