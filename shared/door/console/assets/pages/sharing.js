// What the team has through git, and what it lacks. The console writes no file, so it gives the commands.

import {get} from '../api.js';
import {keep} from '../focus.js';
import {card, code, command, count, empty, fill, h, header, link, listCard, muted, prose, table} from '../ui.js';
import {byline, describe, memoryLine, memoryText, shareCommand} from './memory.js';

const mostAtOnce = 100;

export default async function sharing() {
  const [{memories: behind, more, problems}, {memories: all}] = await Promise.all([get('/api/memories', {unshared: true}), get('/api/memories')]);
  const worth = behind.filter(memory => memory.unshared === 'new');
  const local = behind.filter(memory => memory.unshared !== 'new');
  const unreviewed = all.filter(memory => memory.unreviewed);
  const shared = all.filter(memory => memory.files && !memory.unreviewed);
  return [
    header('Sharing', prose('A memory reaches your team as a file in `.tome/memory`, which you commit. Nothing is shared unasked.')),
    behind.length + unreviewed.length + shared.length === 0 && !problems &&
      empty('Nothing to share yet', 'What you tell Tome to remember, or confirm, is offered here.', 'tome remember "Retry a failed charge 3 times"'),
    problems && card('Files that need mending', table(['File', 'Why'], problems.map(({path, reason}) => [code(path), reason]))),
    section('Changed only here', 'Your team still has these as they were.', local, memory => [
      describe(memory),
      shareCommand(memory) ? command(shareCommand(memory)) : muted(`To end it for them, share ${memory.superseded_by.join(', ')}.`),
    ]),
    worth.length > 0 && offer(worth),
    more && muted('These are the newest 1,000 that the team lacks.'),
    section('Unreviewed',
      'Somebody else shared these on this branch, which is not merged. Agents get them with a warning, and they replace nothing until it is.',
      unreviewed, memory => [describe(memory), memory.observed_at && h('div', {}, code(memory.files?.join(', ')))]),
    listCard(`Shared, and holding (${shared.length})`, shared.slice(0, mostAtOnce), memoryLine),
    shared.length > mostAtOnce && muted(link('Decisions', 'decisions'), ' has the older ones.'),
  ];
}

const section = (title, lead, memories, draw) => memories.length > 0 && card(`${title} (${memories.length})`, muted(lead),
  h('ul', {class: 'list'}, memories.map(memory => h('li', {class: `stack tight ${memory.status}`}, draw(memory)))));

/** One command for the memories that are ticked. */
function offer(memories) {
  const place = h('div', {class: 'stack tight offer'});
  const boxes = memories.slice(0, mostAtOnce).map(({id}) => h('input', {type: 'checkbox', value: id, checked: history.state?.ticked?.includes(id), onchange() {
    keep({ticked: ticked()});
    show();
  }}));
  const ticked = () => boxes.filter(box => box.checked).map(box => box.value);
  const show = () => {
    const ids = ticked();
    return fill(place, ids.length > 0 && command(`tome memory share ${ids.join(' ')}`),
      muted(ids.length > 0 ? prose('Run it in a checkout, and commit `.tome`.') : 'Tick some, for the command that shares them.'));
  };
  return card(`Worth sharing (${memories.length})`,
    muted('You told Tome these, or confirmed them.',
      memories.length > boxes.length && ` Here are the newest ${count(boxes.length, 'memory', 'memories')}.`),
    h('ul', {class: 'list'}, boxes.map((box, i) => h('li', {}, h('label', {class: 'tick'}, box, h('div', {}, memoryText(memories[i]), byline(memories[i])))))),
    show());
}
