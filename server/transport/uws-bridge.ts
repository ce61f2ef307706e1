// Hands a request from uWebSockets.js to Node's own HTTP server, over a pair of streams in memory. The site then
// behaves the same on both libraries, and the speed that is given up is that of pages, not of packets.
import { request as httpRequest, type IncomingMessage, type Server } from 'node:http';
import { isIPv6, SocketAddress } from 'node:net';
import { duplexPair } from 'node:stream';
import { freeBytes } from '../free-bytes.ts';

/** Valid only until the handler returns. */
export interface UwsRequest {
  getCaseSensitiveMethod(): string;
  getUrl(): string;
  getQuery(): string | undefined;
  forEach(visit: (name: string, value: string) => void): void;
}

/** Every method throws once the response has ended or its socket has gone. */
export interface UwsResponse {
  getRemoteAddressAsText(): ArrayBuffer;
  onAborted(handler: () => void): void;
  onData(handler: (chunk: ArrayBuffer, isLast: boolean) => void): void;
  onWritable(handler: () => boolean): void;
  cork(writes: () => void): void;
  writeStatus(status: string): void;
  writeHeader(name: string, value: string): void;
  write(chunk: Uint8Array): boolean;
  end(body?: Uint8Array): void;
  endWithoutBody(length?: number): void;
  close(): void;
}

/** The library frames the reply itself. */
const FRAMING_HEADERS = /^(connection|keep-alive|transfer-encoding|content-length|date)$/i;
/** A longer reply is passed on in chunks as it is read, so that a visitor who stalls holds little memory. */
const MAX_BUFFERED_BYTES = 64 * 1024;

export function bridgeRequest(http: Server, request: UwsRequest, response: UwsResponse, maxBodyBytes: number): void {
  // With no room to buffer, a write is done only once its bytes have been copied out, as on a socket.
  const [near, far] = duplexPair({ highWaterMark: 1 });
  let open = true;
  const finish = (last?: () => void) => {
    if (!open) return;
    open = false;
    last?.();
    near.destroy();
    far.destroy();
  };
  const abort = () => finish(() => response.close());
  response.onAborted(finish);
  far.once('close', () => near.push(null));
  http.emit('connection', Object.assign(far, { remoteAddress: addressOf(response) }));

  const headers: string[] = [];
  request.forEach((name, value) => {
    headers.push(name, value);
  });
  const query = request.getQuery();
  const method = request.getCaseSensitiveMethod();
  try {
    const path = request.getUrl() + (query ? `?${query}` : '');
    const forwarded = httpRequest({ method, path, headers, createConnection: () => near }).on('error', abort);
    let bodyBytes = 0;
    response.onData((chunk, isLast) => {
      if (!open) return;
      // Enough goes through for the site to refuse a body that is too long, and the rest is not kept.
      if (bodyBytes <= maxBodyBytes && chunk.byteLength > 0) forwarded.write(Buffer.from(chunk.slice(0)));
      bodyBytes += chunk.byteLength;
      if (isLast) forwarded.end();
    });
    forwarded.flushHeaders();
    forwarded.on('response', (reply) => {
      reply.on('error', abort);
      if (open) passOn(reply, method === 'HEAD');
    });
  } catch {
    // Node refuses a method, a path or a header that the library let through.
    abort();
  }

  function passOn(reply: IncomingMessage, headOnly: boolean): void {
    const length = reply.headers['content-length'];
    const writeHead = () => {
      response.writeStatus(`${reply.statusCode} ${reply.statusMessage}`);
      const raw = reply.rawHeaders;
      for (let i = 0; i < raw.length; i += 2)
        if (!FRAMING_HEADERS.test(raw[i])) response.writeHeader(raw[i], raw[i + 1]);
    };
    const endWith = (end: () => void) => finish(() => response.cork(end));
    if (headOnly || reply.statusCode === 204 || reply.statusCode === 304) {
      endWith(() => {
        writeHead();
        response.endWithoutBody(length === undefined ? undefined : Number(length));
      });
    } else if (Number(length) <= MAX_BUFFERED_BYTES) {
      const chunks: Buffer[] = [];
      reply.on('data', (chunk) => chunks.push(chunk));
      reply.on('end', () =>
        endWith(() => {
          writeHead();
          response.end(Buffer.concat(chunks));
        }),
      );
    } else {
      response.cork(writeHead);
      response.onWritable(() => Boolean(reply.resume()));
      reply.on('data', (chunk: Buffer) => {
        if (open) response.cork(() => response.write(chunk) || reply.pause());
        freeBytes(chunk);
      });
      reply.on('end', () => endWith(() => response.end()));
    }
  }
}

/** As Node would spell it: the library writes IPv6 in full, an IPv4 address within it included. */
export function addressOf(response: UwsResponse): string {
  const address = Buffer.from(response.getRemoteAddressAsText()).toString();
  return isIPv6(address) ? new SocketAddress({ address, family: 'ipv6' }).address : address;
}
