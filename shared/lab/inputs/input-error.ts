/** A fault in a scenario, a trace or a ping log. Its message names the file, and the line if there is one. */
export class InputError extends Error {}
