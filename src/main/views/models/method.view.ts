import { inputsOf, type Member } from '@engine/model/fit';
import { allSettingsOf } from '@engine/model/settings';
import { fieldsOf } from '@shared/forms';
import { hasPart } from '@shared/items';
import type { Panel } from '@shared/panels';
import { namesOf } from '../../operations/models/experiment';
import { modelPart, readModel } from '../../operations/models/parts';
import { settingRows } from '../items/provenance.view';
import { defineView } from '../view';
import { shownTargets } from './target-choice';

const IN_WORDS = new Map([
  ['true', 'yes'],
  ['false', 'no'],
]);

const labelOf = (member: Member): string => namesOf(member.encoding.targets).join(', ');

export default defineView({
  id: 'method',
  title: 'Method',
  order: 20,
  section: 'methods',
  appliesTo: (item) => hasPart(item, modelPart),
  async build(item, { project, parameters, forReport }): Promise<Panel[]> {
    const { method, model } = await readModel(project, item);
    const preset = new Map(Object.entries(method.presets ?? {})).get(item.settings.preset as string);
    const members = shownTargets(parameters, model.members.map(labelOf), forReport).map(
      (index) => model.members[index],
    );
    const described = members.flatMap((member) =>
      method
        .describe(member.state, member.encoding)
        .map((panel) =>
          members.length > 1 && panel.type !== 'notice'
            ? { ...panel, title: `${panel.title}: ${labelOf(member)}` }
            : panel,
        ),
    );
    const titles = new Map([
      ['inputs', 'Inputs'],
      ['seed', 'Seed'],
    ]);
    for (const { keys, title } of fieldsOf(allSettingsOf(method))) titles.set(keys[0], title);
    const settings = settingRows({ inputs: namesOf(inputsOf(model)), ...model.settings, seed: item.settings.seed });
    return [
      {
        type: 'notice',
        tone: 'info',
        text: [`${method.title}.`, method.description, preset?.description].filter(Boolean).join(' '),
      },
      ...described,
      {
        type: 'facts',
        title: 'Settings',
        note: 'A setting that is not listed was tuned to the data.',
        facts: settings.map(([label, value]) => ({
          label: titles.get(label) ?? label,
          value: IN_WORDS.get(value) ?? value,
        })),
      },
    ];
  },
});
