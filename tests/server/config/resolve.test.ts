import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromCode, fromFlags, fromVariables, resolveSettings } from '../../../server/config/resolve.ts';
import { DEFAULT_SETTINGS } from '../../../server/config/settings.ts';
import { fromFile } from '../../../server/config/settings-file.ts';
import { useScratchFolder } from '../../support/scratch.ts';

const scratch = useScratchFolder();
const ofVariables = (variables) => resolveSettings(fromVariables(variables));

function ofFile(content) {
  const path = join(scratch(), 'chicane.yaml');
  writeFileSync(path, content);
  return resolveSettings(fromFile(path));
}

describe('settings', () => {
  test('every default passes its own check', () => {
    expect(resolveSettings(fromCode(DEFAULT_SETTINGS))).toEqual(DEFAULT_SETTINGS);
  });

  test.each([
    ['CHICANE_UDP_PORT', ' 3000 ', { udpPort: 3000 }],
    ['CHICANE_PORT', '', { port: 2567 }],
    ['CHICANE_BOT_SKILL', '7.5E-01', { botSkill: 0.75 }],
    ['CHICANE_LAPS', '5.0', { laps: 5 }],
    ['CHICANE_LAN', 'Yes', { lan: true }],
    ['CHICANE_RULES', 'Arcade', { rules: 'arcade' }],
    ['CHICANE_TRACKS', 'sprint, monza,', { tracks: ['sprint', 'monza'] }],
    ['CHICANE_PATH_PREFIX', 'race/', { pathPrefix: '/race' }],
    ['CHICANE_PATH_PREFIX', '/', { pathPrefix: '' }],
    ['CHICANE_PUBLIC_HOST', '[2001:db8::1]', { publicHost: '2001:db8::1' }],
    ['CHICANE_PASSWORD', '007', { password: '007' }],
    ['CHICANE_PASSWORD', '"lights out"', { password: 'lights out' }],
    ['CHICANE_PASSWORD', "'a$b#c'\r", { password: 'a$b#c' }],
    ['CHICANE_PASSWORD', '""', { password: null }],
    ['CHICANE_PORT', '"3000"', { port: 3000 }],
    ['CHICANE_MOTD', '"Go" means "go"', { motd: '"Go" means "go"' }],
    ['CHICANE_ICE_SERVERS', 'STUN:[2001:DB8::1]:65535', { iceServers: [{ urls: 'stun:[2001:db8::1]:65535' }] }],
    [
      'CHICANE_ICE_SERVERS',
      'turn:Me:Pass@h?transport=TCP',
      { iceServers: [{ urls: 'turn:h?transport=tcp', username: 'Me', credential: 'Pass' }] },
    ],
    [
      'CHICANE_ICE_SERVERS',
      'stun:a.example:3478,turn:me:p@ss@a.example',
      { iceServers: [{ urls: 'stun:a.example:3478' }, { urls: 'turn:a.example', username: 'me', credential: 'p@ss' }] },
    ],
  ])('%s=%j is understood', (name, text, expected) => {
    expect(ofVariables({ [name]: text })).toMatchObject(expected);
  });

  test.each([
    ['CHICANE_PROT', '80', 'CHICANE_PROT is not a setting. Did you mean CHICANE_PORT?'],
    ['CHICANE_UDPPORT', '80', 'Did you mean CHICANE_UDP_PORT?'],
    ['CHICANE_WEATHER', 'rain', '`chicane serve --help` lists them all.'],
    ['CHICANE_PORT', '70000', 'CHICANE_PORT must be a whole number from 0 to 65535, not 70000.'],
    ['CHICANE_MAX_SEATS', '1.000', 'not "1.000"'],
    ['CHICANE_SNAPSHOT_HZ', '45', 'must be 20, 30 or 60'],
    ['CHICANE_PUBLIC_HOST', 'https://race.example', 'with no scheme or port'],
    ['CHICANE_TRUSTED_PROXY', '0.0.0.0/0', 'CHICANE_TRUSTED_PROXY must be'],
    [
      'CHICANE_REDIS_URL',
      'redis://127.0.0.1',
      'no public address: the other servers could not send players here. Set --public-host or CHICANE_PUBLIC_HOST.',
    ],
  ])('%s=%s is refused with the cause and the fix', (name, text, message) => {
    expect(() => ofVariables({ [name]: text })).toThrow(message);
  });

  test.each([
    'stun:h?transport=udp',
    'stun:h:99999',
    'stun:h:0',
    'stun://h',
    'stun:[:::]',
    'turn:h:3478',
    'turn:me:pass@h:65536',
    'turn:me:pass@h?transport=sctp',
  ])('the ICE server %s, on which a browser throws, is refused', (url) => {
    expect(() => ofVariables({ CHICANE_ICE_SERVERS: url })).toThrow('CHICANE_ICE_SERVERS must be a list of URLs');
  });

  test('the variables that Kubernetes sets for Services named chicane, chicane-udp and chicane-redis are ignored', () => {
    const links = ['CHICANE', 'CHICANE_UDP', 'CHICANE_REDIS'].flatMap((service) => {
      const protocol = service === 'CHICANE_UDP' ? 'udp' : 'tcp';
      const port = `${service}_PORT_2567_${protocol.toUpperCase()}`;
      return Object.entries({
        [`${service}_SERVICE_HOST`]: '10.96.0.7',
        [`${service}_SERVICE_PORT`]: '2567',
        [`${service}_SERVICE_PORT_WEB`]: '2567',
        [`${service}_PORT`]: `${protocol}://10.96.0.7:2567`,
        [port]: `${protocol}://10.96.0.7:2567`,
        [`${port}_PROTO`]: protocol,
        [`${port}_PORT`]: '2567',
        [`${port}_ADDR`]: '10.96.0.7',
      });
    });
    expect(ofVariables({ ...Object.fromEntries(links), CHICANE_LAPS: '5' })).toEqual({ ...DEFAULT_SETTINGS, laps: 5 });
  });

  test('all mistakes are named at once, and no secret is quoted', () => {
    const variables = { CHICANE_ADMIN_TOKEN: 'hunter2', CHICANE_REDIS_URL: 'hunter2@host', CHICANE_PASWORD: 'hunter2' };
    expect(() => ofVariables(variables)).toThrow(/ADMIN_TOKEN must.*\n.*REDIS_URL must.*\n.*PASWORD is not/);
    expect(() => ofVariables(variables)).not.toThrow('hunter2');
  });

  test('a later source wins, but a mistake in an earlier one is still named', () => {
    const flags = fromFlags({ laps: '9', lan: true });
    const settings = resolveSettings([...fromVariables({ CHICANE_LAPS: '5', CHICANE_BOTS: '2' }), ...flags]);
    expect(settings).toMatchObject({ laps: 9, bots: 2, lan: true });
    expect(() => resolveSettings([...fromVariables({ CHICANE_LAPS: '0' }), ...flags])).toThrow('CHICANE_LAPS');
  });

  test('code is held to the same table', () => {
    expect(() => resolveSettings(fromCode({ udpport: 1, laps: '3' }))).toThrow(/Did you mean udpPort\?\nlaps must be/);
  });
});

describe('the settings file', () => {
  const yaml = '# Friday\nname: Café Racers\npassword: 007\nlaps: 5\nlan: yes\nmotd:\ntracks:\n  - sprint\n  - 1922\n';
  const meant = { name: 'Café Racers', password: '007', laps: 5, lan: true, tracks: ['sprint', '1922'] };

  test.each([
    ['YAML', yaml],
    ['JSON', JSON.stringify({ ...meant, publicHost: null }, null, '\t')],
    ['CRLF after a byte-order mark', `\ufeff${yaml.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${yaml}`, 'utf16le')],
  ])('reads the same from %s', (_, content) => {
    expect(ofFile(content)).toEqual({ ...DEFAULT_SETTINGS, ...meant });
  });

  test.each(['', '# nothing yet\n', '---\n'])('%j changes nothing', (content) => {
    expect(ofFile(content)).toEqual(DEFAULT_SETTINGS);
  });

  test.each([
    ['laps: 5\nudp-port: 9', 'chicane.yaml line 2: udp-port is not a setting. Did you mean udpPort?'],
    ['\n\nlaps: 500', 'line 3: laps must be a whole number from 1 to 99, not 500.'],
    ['laps: 5\nlaps: 6', 'line 2 is not valid YAML (duplicate key)'],
    ['name: {a: b}', 'name must be one line'],
    ['password: *hunter2', 'password must be text'],
    ['password: hunter2: x', 'line 1 is not valid YAML'],
    ['password: !hunter2', 'line 1 is not valid YAML'],
    ['CHICANE_PASSWORD=hunter2', 'must hold one `key: value` a line'],
    [Buffer.from('name: Café', 'latin1'), 'save it as UTF-8'],
  ])('%j is refused without quoting a secret', (content, message) => {
    expect(() => ofFile(content)).toThrow(message);
    expect(() => ofFile(content)).not.toThrow('hunter2');
  });

  test('a missing file is named', () => {
    expect(() => fromFile(join(scratch(), 'gone.yaml'))).toThrow(/gone\.yaml can't be read: ENOENT/);
  });
});
