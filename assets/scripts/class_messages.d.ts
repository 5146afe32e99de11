// What the browser and the server's classroom say to each other. Only the type checker reads this file.

/** What the address held when the page was opened, or what was typed on the home page. */
export type Arrival = { key?: string; code?: string };

export type ClassReply = { ticket: number; result?: unknown; problem?: string; may_retry?: boolean };

export type Membership =
  { role: "student" | "presenter"; id: string; name: string; seat: number } | { role: ""; reason: string };

export type ClassRecord = { id: string; name: string; code: string; is_open: boolean; seats: number; created: number };

export interface Invitation {
  code: string;
  ways: { address: string; link: string; qr: string[] }[];
  /** From where the server can be reached. Under plain `panel serve`, that may be unknown. */
  reach: "network" | "this computer" | "unknown";
}

declare module "./messages" {
  interface Parts {
    class_reply: ClassReply;
    membership: Membership;
    instructor: { is_signed_in: boolean; reason?: string };
    /** How many students have joined. Only a presenter is told. */
    joined: number;
  }
}
