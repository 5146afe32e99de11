// The parts with which students follow a presenter. Only the type checker reads this file.

export type OwnTable = { fingerprint: string; name: string; sheets: number };

declare module "./messages" {
  interface Parts {
    is_paused: boolean;
    /** Each time that this grows, the browser asks for its view again. */
    refreshes: number;

    is_following: boolean;
    is_presenter_away: boolean;
    /** The number of the presenter's view that has just come. The next one comes once this one is confirmed. */
    mirrored: number;
    turned_down: [request: number, reason: string];

    class_code: string;
    attendance: { present: number; following: number };
    /** The presenter's own file, if their page shows one. */
    own_table: OwnTable | { fingerprint?: undefined };
    /** The id is blank while no table is shared. The rest is also blank while the server lacks the table's key. */
    shared_table: { id: string; fingerprint: string; name: string };
  }
}
