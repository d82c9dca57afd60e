import { expect, it } from 'vitest';
import { parseHeader } from '@engine/recognition/headers';
import { recogniseMeanings } from '@engine/recognition/meanings';

it.each([
  ['BHID,XCOLLAR,YCOLLAR,ZCOLLAR,ENDDEPTH', 'hole x y z depth'],
  ['BHID,AT,BRG,DIP', 'hole depth azimuth dip'],
  ['hole_id,y,x,z,max_depth,hole_path', 'hole y x z depth -'],
  ['hole_id,samp_id,depth_from,depth_to,au', 'hole sample from to grade'],
  ['HOLE,EAST,NORTH,RL,TDEPTH', 'hole x y z depth'],
  ['Hole,SDepth,Azim,Inclination', 'hole depth azimuth dip'],
  ['holeid,Easting (m),Northing (m),Elevation (m),Y,maxdepth', 'hole x y z grade depth'],
  ['HOLEID,MIDX,MIDY,MIDZ,FROM,TO,SG', 'hole x y z from to density'],
  ['DHID,mFrom,mTo,Au1_ppm,Recovery_pct,RQD %', 'hole from to grade - -'],
  ['ID,Top,Bottom,Fe2O3,AuEq,CuT,Cu_ratio', 'hole from to grade grade grade -'],
  ['ID,Local_East,UTM_North,UTM_East,Local_North', 'sample - y x -'],
  ['Sondaje,Desde,Hasta,Ley', 'hole from to grade'],
  ['Xm,Ym,Zm,Zn', 'x y z grade'],
  ['XC,YC,ZC,Y_ppm', 'x y z grade'],
  ['Y (North),X (East),Z (RL)', 'y x z'],
  ['Easting NAD83 Z10,Northing NAD83 Z10,Elev (masl)', 'x y z'],
  ['DDH,Distance,Dip,Corrected Azimuth,Mag_Azimuth', 'hole depth dip azimuth -'],
  ['Hole,From,To,SampleID,Type', 'hole from to sample control'],
  ['№ скв.,Глубина,Угол,Азимут', 'hole depth dip azimuth'],
  ['pH,Eh,δ34S,d18O,Temp,SO4,GD', '- - - - - grade -'],
  ['Cu,gd', 'grade -'],
  ['Cu,Gd,gd_ppm', 'grade grade grade'],
])('%s', (line, expected) => {
  const { meanings } = recogniseMeanings(line.split(',').map(parseHeader), []);
  expect(meanings.map((meaning) => meaning ?? '-').join(' ')).toBe(expected);
});

it.each([
  ['%', ['Cu%', 'Cu (%)', 'CU_PCT', 'Cupct', 'cu_per', 'Cu wt%', 'Cu percent']],
  ['g/t', ['Au g/t', 'AU_GPT', 'Au_g_t', 'Au (gt)', 'Au [g/tonne]']],
  ['ppm', ['Agppm', 'Ag mg/kg']],
  ['ppb', ['Au_ppb']],
  ['oz/t', ['Au_opt', 'Au oz/t']],
  ['mg/L', ['Fe (mg/L)', 'Fe_mg_l']],
  ['µg/L', ['As µg/L', 'As_ugl']],
  [undefined, ['Cu', 'Mg', 'Pt', 'weight', 'Copper', 'MgO']],
])('finds the unit %s', (unit, names) => {
  expect(names.map((name) => parseHeader(name).gradeUnit)).toEqual(names.map(() => unit));
});
