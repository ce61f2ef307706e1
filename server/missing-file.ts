/** For `catch`, where a file that is not there is an answer and any other failure is a fault. */
export function nullIfMissing(error: NodeJS.ErrnoException): null {
  if (error.code === 'ENOENT') return null;
  throw error;
}
