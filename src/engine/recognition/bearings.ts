const QUADRANT = /^([NS])\s*(\d{1,2}(?:[.,]\d+)?)(?:[°º\s-]+(\d\d?)['′’\s-]*(?:(\d\d?)["″”]?)?|\s*[°º])?\s*([EW])$/;
const CARDINALS = ['N', 'E', 'S', 'W'];

/** The azimuth of a quadrant bearing, such as N45E, S 30 W or N12°30'W, or of N, E, S or W alone. Otherwise NaN. */
export function azimuthOfBearing(text: string): number {
  if (CARDINALS.includes(text.toUpperCase())) return 90 * CARDINALS.indexOf(text.toUpperCase());
  const match = QUADRANT.exec(text.toUpperCase());
  if (!match) return NaN;
  const [, pole, degrees, minutes = '0', seconds = '0', side] = match;
  const angle = Number(degrees.replace(',', '.')) + Number(minutes) / 60 + Number(seconds) / 3600;
  if (angle > 90 || Number(minutes) >= 60 || Number(seconds) >= 60) return NaN;
  const eastward = pole === 'N' ? angle : 180 - angle;
  return side === 'E' ? eastward : (360 - eastward) % 360;
}
