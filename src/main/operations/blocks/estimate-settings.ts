import { z } from 'zod';
import { field } from '@shared/forms';
import { itemNameSchema } from '@shared/items';
import { classesField, domainDensityField, tripleOf } from './fields';

export const estimateSettings = z.object({
  model: field(z.string(), { title: 'Model', help: 'The model to estimate with.', items: ['model'] }),
  size: field(tripleOf(z.number().positive()), {
    title: 'Block size',
    help: 'East, north and up. By default about half the drill spacing.',
    unit: 'length',
  }),
  maxDistance: field(z.number().positive(), {
    title: 'Maximum distance',
    help: 'Blocks farther from every sample stay empty. By default one and a half drill spacings.',
    unit: 'length',
  }),
  solids: field(z.array(z.string()).default([]), {
    title: 'Domain solids',
    help: 'Estimate inside these only, each from its own samples. The first has any overlap.',
    items: ['surface'],
    empty: 'none',
  }),
  domain: field(z.string().optional(), {
    title: 'Domain category',
    help: 'A logged category, estimated at each block, whose boundaries are hard.',
    empty: 'no boundaries',
  }),
  topography: field(z.string().optional(), {
    title: 'Topography',
    help: 'Nothing above this surface is estimated.',
    items: ['surface'],
    empty: 'through the collars',
  }),
  densityColumn: field(z.string().optional(), {
    title: 'Measured density',
    help: "Gives each block its own density from these measurements, by inverse distance, in place of the project's.",
    empty: 'one density for all',
  }),
  classes: classesField,
  alongside: field(z.array(z.string()).default([]), {
    title: 'Further models',
    help: 'Other grades or methods to estimate on the same blocks.',
    items: ['model'],
    advanced: true,
  }),
  origin: field(tripleOf(z.number()).optional(), {
    title: 'Origin',
    help: "X,Y,Z of the grid's lowest corner.",
    empty: 'around the data',
    advanced: true,
  }),
  count: field(tripleOf(z.int().positive()).optional(), {
    title: 'Block counts',
    help: 'Along each axis of the grid.',
    empty: 'to cover the data',
    advanced: true,
  }),
  rotation: field(z.number().min(-360).max(360).default(0), {
    title: 'Rotation',
    help: "The azimuth of the grid's y axis: degrees clockwise about its origin.",
    unit: '°',
    advanced: true,
  }),
  points: field(tripleOf(z.int().min(1).max(20)), {
    title: 'Discretisation',
    help: 'The points along each axis that are averaged in a block.',
    advanced: true,
  }),
  densityModel: field(z.string().optional(), {
    title: 'Density model',
    help: 'A model of density in t/m³, estimated on the same blocks. It goes before a measured density.',
    items: ['model'],
    empty: 'none',
    advanced: true,
  }),
  domainDensity: domainDensityField,
  aboveGround: field(z.boolean().default(false), {
    title: 'Estimate above ground too',
    help: 'Ignore the topography and the collars.',
    advanced: true,
  }),
  // Suggested, with no default here, so that settings stored without it give the blocks that they gave.
  stopAtHoleEnds: field(z.boolean().optional(), {
    title: 'Stop at the ends of the holes',
    help: 'Without solids, estimate nothing below the base of the drilling. On unless turned off.',
    advanced: true,
  }),
  as: field(itemNameSchema, { title: 'Name', help: 'What to call the block model.' }),
});
export type EstimateSettings = z.infer<typeof estimateSettings>;
