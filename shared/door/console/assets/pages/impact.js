// What a change to some files or symbols may affect.

import {post} from '../api.js';
import {basis, counted, fileList} from '../source.js';
import {badge, card, code, count, empty, fileLink, h, header, later, listCard, muted, notice, prose, searchForm, sentence, views} from '../ui.js';
import {memoryLine} from './memory.js';

const depths = ['1', '2', '3', '5'].map(depth => [depth, depth]);

export default function impact({of = '', depth = '2'}) {
  return [
    header('Impact', 'What uses a piece of code, the tests to run, and what was decided about it.'),
    searchForm('impact', {of, depth}, 'of', 'Files, folders or symbols, parted by commas', 'Look'),
    of ? [
      h('div', {class: 'row'}, h('span', {class: 'muted'}, 'Uses away'), views('impact', {of, depth}, 'depth', depths)),
      later(report(of.split(',').map(target => target.trim()).filter(Boolean), Number(depth))),
    ] : empty('Name what you mean to change', 'Each file and symbol under Code leads here too. For the changes in your checkout, use a terminal.',
      'tome impact'),
  ];
}

async function report(targets, depth) {
  const found = await post('/api/impact', {targets, depth});
  const {subjects, files, possible, tests, memories, totals, not_known: unknown = []} = found;
  const none = muted(unknown.length > 0 ? 'None is known, though there may be some.' : 'None.');
  return [
    muted('Of ', totals.subjects > 3 ? count(totals.subjects, 'file or symbol', 'files and symbols')
      : subjects.map((each, i) => [i > 0 && ', ', code(each)]), basis(found)),
    unknown.map(why => notice('warn', prose(sentence(why)))),
    h('div', {class: 'columns wide-first'},
      h('div', {class: 'stack'},
        listCard(counted('Affected files', files, totals.files), files, dependent) || card('Affected files', none),
        listCard(counted('Possibly affected', possible, totals.possible), possible, dependent)),
      h('div', {class: 'stack'},
        listCard(counted('Decided about it', memories, totals.memories), memories,
          memory => [memoryLine(memory), muted(sentence(memory.why))]),
        tests.length > 0 ? card(counted('Tests to run', tests, totals.tests), fileList(tests)) : card('Tests to run', none))),
  ];
}

const dependent = ({path, line, why, depth}) => [
  h('div', {class: 'row'}, fileLink(path, line && [line]), depth > 1 && badge(`${depth} away`)), muted(prose(why)),
];
