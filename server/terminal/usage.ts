// What every command shares: the error that means "bad usage or input", and parsers for flags' values.
import { InvalidArgumentError } from 'commander';

/** A mistake in what the user gave. Its message is printed alone, and the exit status is 2. */
export class UsageError extends Error {}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return numberLike(/^\d+$/, 'a whole number', min, max);
}

export function decimalNumber(min: number, max: number): (text: string) => number {
  return numberLike(/^-?(\d+(\.\d+)?|\.\d+)$/, 'a number', min, max);
}

// `Number` alone would take '', '0x10' and '1e3'.
function numberLike(pattern: RegExp, noun: string, min: number, max: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (pattern.test(text.trim()) && value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be ${noun} from ${min} to ${max}.`);
  };
}

/** A server's address as its players have it, path prefix included. The result has no trailing slash. */
export function serverUrl(text: string): string {
  const url = URL.parse(text.replace(/^ws/, 'http'));
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new InvalidArgumentError('It must be a link such as http://localhost:2567.');
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
