/** Counted by a patch. */
declare var diamondsTaken: number;
