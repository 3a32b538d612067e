// Memories on a timeline, each with those that it replaced.

import {get, may, post} from '../api.js';
import {draft, dropDrafts} from '../drafts.js';
import {keep} from '../focus.js';
import {
  back, button, code, command, commit, confirmed, empty, facts, fill, filterField, form, h, header, muted, notice, prose, reload, time, toast, views,
} from '../ui.js';
import {
  byline, change, changeButton, longTimeline, memoryEntry, memoryLink, memoryText, noteButtons, retireButton, shareCommand, whyNotForget,
} from './memory.js';

const types = [['', 'All'], ['decision', 'Decisions'], ['preference', 'Preferences'], ['lesson', 'Lessons']];
const whenEmpty = {
  '': ['Nothing is remembered yet', 'Say what you have decided above, or connect your agents and let them bring it in.', 'tome setup'],
  decision: ['No decisions yet', 'A decision holds for everyone who works on the project.', 'tome remember "Retry a failed charge 3 times" --type decision'],
  preference: ['No preferences yet', 'A preference is how you like things done.', 'tome remember "I prefer table-driven tests" --type preference'],
  lesson: ['No lessons yet', 'One is drawn when a check fails and then passes, or when a step is denied with a reason.',
    'tome task run fix-upload -- go test ./upload'],
};
const done = {
  retire: 'retired', restore: 'restored', confirm: 'confirmed', forget: 'forgotten', supersede: 'replaced', promote: 'promoted', keep: 'kept',
  demote: 'made a note',
};

export default async function decisions({id, type = ''}) {
  if (id) return history(id);
  const {memories, more} = await get('/api/memories', {all: true, type});
  const timeline = h('div', {class: 'stack'});
  const all = chains(memories);
  const filter = filterField('Filter the memories', matches => {
    const found = all.filter(chain => chain.some(memory => matches(memory.text)));
    fill(timeline, found.length > 0 ? longTimeline(found, entry) : empty('Nothing matches', 'Try fewer words.'));
  });
  return [
    header('Decisions', 'What holds today, and what it replaced. Only what holds reaches an agent.'),
    may('write') && form({class: 'row'}, remember,
      draft('remember', h('input', {
        class: 'grow', name: 'text', required: true, autocomplete: 'off', 'aria-label': 'Something to remember', placeholder: 'Retry a failed charge 3 times',
      })),
      h('button', {class: 'primary'}, 'Remember')),
    h('div', {class: 'row apart'}, views('decisions', {type}, 'type', types), memories.length > 0 && filter),
    memories.length > 0 ? timeline : empty(...whenEmpty[type] ?? whenEmpty['']),
    more && muted('These are the newest 1,000. Ask finds older ones.'),
  ];
}

async function remember({text}) {
  const {final_result: result, near = []} = await post('/api/remember', {text});
  dropDrafts('remember');
  keep({filter: ''}); // which might hide it
  const replaced = result.superseded_memory_ids.join(', ');
  if (result.operation === 'write') toast(`Remembered ${result.memory.id}${replaced && `, in place of ${replaced}`}.`);
  else toast(`Nothing was stored: ${result.reason}`, 'warn');
  if (result.memory?.unshared === 'replaces') toast(`Your team keeps what it replaces until you run \`tome memory share ${result.memory.id}\`.`, 'warn');
  if (near.length > 0) toast(`It might replace ${near.map(({id}) => id).join(', ')}. Retire what no longer holds.`, 'warn');
  reload();
}

/** Groups memories so that each comes before those that it replaced. */
function chains(memories) {
  const byID = new Map(memories.map(memory => [memory.id, memory]));
  const replaced = memory => memory?.status === 'superseded';
  return memories.filter(memory => !replaced(memory) || !memory.superseded_by.some(id => byID.has(id))).map(head => {
    const chain = new Set([head]);
    for (const memory of chain) memory.supersedes.map(id => byID.get(id)).filter(replaced).forEach(old => chain.add(old));
    return [...chain];
  });
}

const entry = ([memory, ...replaced]) => memoryEntry(memory, statusButton(memory),
  replaced.map(old => h('div', {class: 'replaced superseded'}, h('span', {class: 'muted'}, 'Replaced'), h('div', {}, memoryText(old), byline(old)))));

const statusButton = memory => memory.status === 'active' ? (memory.type === 'note' ? noteButtons(memory) : retireButton(memory, 'quiet'))
  : memory.text && restorable(memory) && changeButton('Restore', {id: memory.id, action: 'restore'}, `Restored ${memory.id}.`, 'quiet');

/** What a record of the repository has itself ended comes back only by a change to that file. */
const restorable = ({id, changes}) => !id.startsWith('r') || changes?.length > 0;

async function forget({id}) {
  if (await confirmed(`Erase the text of ${id} and every copy of it? This cannot be undone.`, 'Forget')) {
    const {pages, files} = await change({id, action: 'forget'}, `Forgot ${id}.`);
    if (files) toast(`It was shared in ${files.join(', ')}. \`tome memory unshare ${id}\` removes that, but git’s history keeps it.`, 'bad');
    if (pages) toast(`Still quoted in git: ${pages.join(', ')}. Build the wiki again, and commit.`, 'bad');
  }
}

async function history(id) {
  const {memories} = await get('/api/memories/history', {id});
  const links = ids => ids.length > 0 && h('div', {class: 'row'}, ids.map(memoryLink));
  return [
    back('Decisions', 'decisions'),
    header(`History of ${id}`, 'The newest comes first.'),
    h('ol', {class: 'timeline'}, memories.toReversed().map(memory => memoryEntry(memory,
      [statusButton(memory), memory.text && may('write') && !whyNotForget(memory) && button('Forget', () => forget(memory), 'quiet')],
      memory.reviews?.map(review => notice('warn', review.reason)),
      facts([
        ['Source', code(memory.source_ref)], ['Shared in', code(memory.files?.join(', '))], ['Commit', commit(memory.commit)],
        ['Judged by', [memory.made_by, memory.reason].filter(Boolean).join(': ')],
        ['Replaces', links(memory.supersedes)], ['Amends', links(memory.amends)], ['Replaced by', links(memory.superseded_by)],
        ['Conflicts with', links(memory.conflicts_with)],
        ['Since then', memory.changes?.map(step => h('div', {}, `${done[step.action] ?? step.action} by ${step.by}, `, time(step.at),
          step.reason && `: ${step.reason}`))],
      ]),
      shareCommand(memory) &&
        h('div', {class: 'stack tight'}, muted('To tell your team, run this in a checkout:'), command(shareCommand(memory))),
      memory.text && may('write') && whyNotForget(memory) && muted(prose(whyNotForget(memory)))))),
  ];
}
