// What only the server knows of a visitor and of its own set-up, for /doctor.
import type { Request } from 'express';
import type { DoctorFacts } from '../../shared/connection/doctor.ts';
import { listensOnLoopback, publicUrl } from '../addresses.ts';
import type { Settings } from '../config/settings.ts';
import { isSharedAddress } from '../shared-address.ts';

export function doctorFacts(request: Request, settings: Settings, redisDown: boolean): DoctorFacts {
  const visitor = request.ip?.replace(/^::ffff:/, '') ?? '';
  const isForwarded = request.get('x-forwarded-for') !== undefined;
  return {
    visitor,
    untrustedProxy: isForwarded && request.ips.length === 0,
    skippedProxy: !isForwarded && settings.trustedProxy.length > 0,
    sharedAddress: isSharedAddress(visitor),
    loopbackOnly: listensOnLoopback(settings),
    publicUrl: publicUrl(settings),
    port: settings.port,
    udpPort: settings.udpPort,
    redisDown,
  };
}
