// The types that only the pages have. Those that the app sends are in `types.d.ts`.

/** What the parts of the DM's screen share. Each act gives false if it is worth correcting. */
interface Desk {
  fight: Fight;
  /** Those who are ticked. */
  selected: Identity[];
  select(who: Identity[]): void;
  /** `title` heads anything that it has to tell. */
  press(instruction: Instruction, title?: string): Promise<boolean>;
  /** With no doer, it is whoever is acting. */
  command(does: Does, doer?: Identity): Promise<boolean>;
}

/** A reply, in which any kind of find can be looked for. */
interface Answered extends Omit<Reply, "found"> {
  found: Partial<Each<Found>> | null;
}

type Each<Union> = (Union extends unknown ? (it: Union) => void : never) extends (it: infer All) => void ? All : never;

/** What the DM's order and the players' have in common. */
interface Lineup<Member> {
  slots: (SlotView | SeenSlot)[];
  next: number | null;
  combatants: Member[];
}

interface OrderRow<Member> {
  slot: SlotView | SeenSlot | null;
  name: string;
  creature: Member | null;
  /** Whether it is the creature's first row, which has its details. */
  isOwn: boolean;
  isNext: boolean;
}

type Cells = Row["cells"];

/** What an element can be given to hold. */
type Child = Node | string | number | null | undefined | false | Child[];
