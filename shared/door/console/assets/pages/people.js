// Those whom the agents serve: their profiles, and what was said.

import {get, may, post, unless} from '../api.js';
import {dropDrafts} from '../drafts.js';
import {
  back, button, card, confirmed, count, empty, field, fill, filterField, form, go, h, header, later, link, linkButton, list, muted, searchForm, split, table,
  toast,
} from '../ui.js';
import {profile, thread} from '../work.js';

const shown = 200;
const labels = {name: 'Name', contact: 'Contact', channel: 'Channel', plan: 'Plan', language: 'Language'};

const nameOf = person => person.name ?? person.user_id;

export default async function people({id, view, q = ''}) {
  if (view === 'edit') return editor(id && (await get('/api/people/show', {user_id: id})).profile);
  if (id) return one(await get('/api/people/show', {user_id: id}), q);
  const {people} = await get('/api/people');
  return [
    header('People', 'Those whom your agents serve. A run is given a person’s profile, and the parts of their conversations that matter.',
      may('write') && linkButton('Add a person', 'people', {view: 'edit'})),
    people.length > 0 ? directory(people) : empty('Nobody yet', 'The support agent adds whoever writes a ticket. You can also import conversations.',
      'tome person set c-17 --name Mei --plan pro\ntome conversation add turns.jsonl'),
  ];
}

function directory(people) {
  people.sort((a, b) => nameOf(a).localeCompare(nameOf(b)));
  const place = h('div', {class: 'stack people'});
  const filter = filterField('Filter by name, contact or plan', matches => {
    const found = people.filter(person => matches(person.user_id, ...Object.keys(labels).map(name => person[name])));
    fill(place,
      found.length > 0 && table(['Person', 'Contact', 'Plan', 'Language'], found.slice(0, shown).map(person =>
        [link(nameOf(person), 'people', {id: person.user_id}), person.contact, person.plan, person.language])),
      h('p', {class: 'muted', role: 'status'}, found.length > shown && `The first ${shown} of `, count(found.length, 'person', 'people')));
  });
  return card('', filter, place);
}

function one({profile: person, recent}, q) {
  const id = person.user_id;
  const name = nameOf(person);
  const erase = async () => {
    const question = `Erase ${name}? Their profile, conversations and runs go for good, with the lessons drawn from them. Receipts stay.`;
    if (!await confirmed(question, 'Erase')) return;
    const {turns} = await post('/api/people/erase', {user_id: id});
    dropDrafts(); // any may quote them
    toast(turns > 0 ? `Erased, with ${count(turns, 'turn')}.` : 'Erased.');
    go('people');
  };
  const details = profile(person);
  return [
    back('People', 'people'),
    header(name, person.name && id, may('write') && linkButton('Investigate a ticket', 'support', {user: id})),
    split(recent.length === 0 ? empty('No conversations yet', 'A reply that the support agent sends is kept here. You can also import turns.',
      'tome conversation add turns.jsonl') : [
      searchForm('people', {id, q}, 'q', 'Search their conversations', 'Search'),
      q.trim() && later(search(id, q)),
      card('Recent turns',
        thread(recent.map(turn => ({...turn, tone: turn.speaker && !['customer', id, name, ...name.split(' ')].includes(turn.speaker) && 'accent'})))),
    ], card('Profile',
      details.hasChildNodes() ? details : muted('Nothing more is known of them.'),
      may('write') && h('div', {class: 'row apart'}, linkButton('Edit', 'people', {id, view: 'edit'}),
        may('admin') ? button('Erase…', erase, 'danger') : h('span', {class: 'muted'}, 'Only an admin may erase.')))),
  ];
}

async function search(id, query) {
  const {results} = await post('/api/search', {query, user_id: id, layer: 'conversation'});
  return card('Found', results.length > 0
    ? list(results, result => h('p', {class: 'text', dir: 'auto'}, result.text))
    : muted('Nothing that was said fits. Try other words.'));
}

/** Adds a person if it is given none. */
function editor(person) {
  const id = person?.user_id;
  const input = (name, value, required) => h('input', {name, value, required, autocomplete: 'off'});
  const extras = Object.entries(person?.extras ?? {}).map(([name, value]) => [name, input(undefined, value)]);
  const save = async ({extra, value, ...values}) => {
    if (value.trim() && !extra.trim()) throw new Error('the new detail needs a name');
    if (!person && await unless(get('/api/people/show', {user_id: values.user_id}), ['not_found'])) throw new Error('someone has that id already');
    const changed = extras.filter(([, control]) => control.value !== control.defaultValue).map(([name, control]) => [name, control.value]);
    const edited = Object.fromEntries(Object.entries(values).filter(([name, text]) => text !== (person?.[name] ?? ''))); // the rest may have changed since
    const saved = await post('/api/people', {user_id: id, ...edited, extras: Object.fromEntries(value.trim() ? [...changed, [extra, value]] : changed)});
    toast('Saved.');
    go('people', {id: saved.user_id});
  };
  return [
    back(person ? nameOf(person) : 'People', 'people', {id}),
    header(person ? 'Edit the profile' : 'Add a person'),
    form({class: 'card profile-form'}, save,
      h('div', {class: 'fields'},
        !person && field('Id, as your own systems know them', input('user_id', '', true)),
        Object.entries(labels).map(([name, label]) => field(label, input(name, person?.[name], Boolean(person?.[name]))))),
      h('h2', {}, 'Other details'),
      extras.length > 0 && h('div', {class: 'fields'}, extras.map(([name, control]) => field(name, control))),
      h('div', {class: 'fields'}, field('New detail', input('extra')), field('Its value', input('value'))),
      h('div', {class: 'row'}, h('button', {class: 'primary'}, 'Save'),
        person && h('span', {class: 'muted grow'}, extras.length > 0 && 'Empty one of the other details to remove it. ',
          'Name, contact, channel, plan and language can be changed, but not emptied.'))),
  ];
}
