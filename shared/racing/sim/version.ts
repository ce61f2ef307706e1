/** Raise it with any change that alters one bit of any race: a replay is verified only under its own version. */
export const PHYSICS_VERSION = 1;
