// What a line's tags say about it. The names and values are OpenStreetMap's.

export type Tags = Record<string, unknown>;

/** Its tags, and its role among them, for each relation that a way belongs to. */
interface Relation {
  id: string;
  role: string;
  tags: Tags;
}

/** A pit straight is part of the circuit, so "pit" counts only alone or before these words. */
const PIT_LANE =
  /\bpits?([ _-]?(lane|road|entry|entrance|exit|in|out)\b|$)|boxengasse|boxen(ein|aus)fahrt|pitstraat|\b(voie|entrée|sortie) des stands|\b(corsia|ingresso|uscita)( dei)? box|\b(calle|entrada|salida|saída) (a|de|dos) box|ピット(レーン|ロード)/i;
const DETOUR =
  /long[ _-]?lap|penalty|joker|escape|run[ _-]?off|access|service|paddock (road|lane)|slip ?road|\bdrag\b|skid/i;
const OTHER_SPORT = /kart|motocross|cycling|bmx|running|athletics|horse|rc_car|rallycross/i;
const LOOSE_SURFACE = /dirt|gravel|grass|ground|sand|unpaved|earth|compacted/i;
const AREA_KEYS = ['building', 'landuse', 'leisure', 'amenity', 'natural', 'barrier', 'waterway', 'railway'];
const START_LINE = /^start\b|\bstart[ _/&-]+(and )?(finish|line)|\bfinish( line)?$/i;

/** Whatever the key's case. */
export function tag(tags: Tags, key: string): unknown {
  return Object.entries(tags).find(([name]) => name.toLowerCase() === key)?.[1] ?? undefined;
}

function text(tags: Tags, key: string): string {
  const value = tag(tags, key);
  return typeof value === 'string' ? value : '';
}

export function nameOf(tags: Tags): string | undefined {
  const name = tag(tags, 'name') ?? tag(tags, 'title');
  return typeof name === 'string' ? name : undefined;
}

/** OpenStreetMap writes a width as text, such as "12" or "12 m". */
export function widthM(tags: Tags): number | undefined {
  const width = tag(tags, 'width');
  if (typeof width === 'number') return width;
  return typeof width === 'string' && /^\d{1,3}(\.\d+)? ?m?$/.test(width) ? Number.parseFloat(width) : undefined;
}

export function relationsOf(tags: Tags): Relation[] {
  const relations = tags['@relations'] ?? tags.relations;
  const memberOf = (Array.isArray(relations) ? relations : []).map((relation) => {
    const { rel, role, reltags } = Object(relation);
    return { id: JSON.stringify(rel ?? null), role: typeof role === 'string' ? role : '', tags: Object(reltags) };
  });
  // A relation may also be exported as a line of its own.
  const id = text(tags, '@id') || text(tags, 'id');
  const all = id.startsWith('relation/') ? [...memberOf, { id: id.slice(9), role: '', tags }] : memberOf;
  return all.filter(
    ({ tags }) => text(tags, 'type') === 'circuit' || isRaceway(tags) || /motor/.test(text(tags, 'sport')),
  );
}

export const isRaceway = (tags: Tags): boolean => text(tags, 'highway') === 'raceway';

/** The outline of a building or of the grounds, which is no road. */
export function isArea(tags: Tags): boolean {
  return text(tags, 'area') === 'yes' || (!text(tags, 'highway') && AREA_KEYS.some((key) => text(tags, key)));
}

export function isPitLane(tags: Tags): boolean {
  const words = ['name', 'name:en', 'raceway', 'service', 'description'].map((key) => text(tags, key));
  return [...words, ...relationsOf(tags).map(({ role }) => role)].some((word) => PIT_LANE.test(word));
}

export function isStartLine(tags: Tags): boolean {
  const words = [text(tags, 'raceway'), text(tags, 'name'), ...relationsOf(tags).map(({ role }) => role)];
  return words.some((word) => START_LINE.test(word));
}

/** 1 if it is driven as it is drawn, -1 if against that, and 0 if unknown. A street's one-way sign binds no race. */
export function directionOf(tags: Tags): number {
  const roles = relationsOf(tags).map(({ role }) => role);
  if (roles.includes('forward') || roles.includes('backward')) return roles.includes('forward') ? 1 : -1;
  if (text(tags, 'highway') && !isRaceway(tags)) return 0;
  const oneway = text(tags, 'oneway');
  return /^(yes|true|1)$/.test(oneway) ? 1 : -Number(oneway === '-1');
}

export const STREET_WORTH = -0.5;

/** What a metre of this way is worth to a lap: 1 for a circuit's own road, and below 0 for one that a race avoids. */
export function worthOf(tags: Tags, avoidsStreets: boolean): number {
  if (isPitLane(tags)) return -2;
  if (DETOUR.test(`${text(tags, 'name')} ${text(tags, 'raceway')}`) || text(tags, 'service')) return -1;
  if (relationsOf(tags).length > 0) return 1;
  if (avoidsStreets && !isRaceway(tags)) return STREET_WORTH;
  const sport = text(tags, 'sport');
  const isOtherSport = OTHER_SPORT.test(`${sport} ${text(tags, 'name')}`) && !/\bmotor\b/.test(sport);
  const isDisused = ['disused', 'abandoned'].some((key) => text(tags, key) === 'yes');
  return isOtherSport || isDisused || LOOSE_SURFACE.test(text(tags, 'surface')) ? 0.2 : 1;
}
