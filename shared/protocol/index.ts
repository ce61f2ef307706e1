// `chicane/protocol`. What is here is promised for good, so it holds only the packets that are of use on their own.
export { MAX_DATAGRAM_BYTES, PROTOCOL_VERSION } from './header.ts';
export { decodeProbe, decodeProbeReply, encodeProbe, encodeProbeReply, type ProbeReply } from './probe.ts';
export {
  decodeTelemetry,
  encodeTelemetry,
  type Quaternion,
  TELEMETRY_BYTES,
  type Telemetry,
  type Vector,
} from './telemetry.ts';
