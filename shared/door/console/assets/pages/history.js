// The commits on a file, a folder, a symbol or some words.

import {get} from '../api.js';
import {counted} from '../source.js';
import {card, commit, count, day, fileLink, h, header, href, later, listCard, prose, searchForm, sentence} from '../ui.js';
import {disclosure, split} from '../work.js';

const atFirst = 30;
const most = 200;

export default function history({q = '', all}) {
  return [
    header('History', 'The commits that changed a file, a folder or a symbol, or whose messages hold some words.'),
    searchForm('history', 'q', q, 'A path, PATH#SYMBOL or words', 'Find'),
    later(commits(q, all ? most : atFirst)),
  ];
}

const notes = list => list.notes.map(note => h('p', {class: 'muted'}, prose(sentence(note))));

const none = list => list.commits.length === 0 && h('p', {class: 'muted'}, list.complete ? 'There is none.' : 'None is known.');

async function commits(q, limit) {
  const list = await get('/api/history', {query: q, limit});
  const title = {all: 'The latest commits', path: `Changed ${list.path}`, lines: `Changed the lines of ${list.symbol}`, words: 'The best matches'}[list.match];
  const found = card(counted(title, list.commits, list.total), notes(list), none(list),
    h('ol', {class: 'list commits'}, list.commits.map(each => h('li', {class: 'stack tight'}, headline(each), details(each)))),
    list.total > limit && limit < most && h('div', {}, h('a', {href: href('history', {q, all: 1})}, 'Show more')));
  return list.together.length === 0 ? found : split(found, listCard('Often changes with', list.together, ({path, commits, of}) =>
    [fileLink(path), h('p', {class: 'muted'}, `in ${commits} of its ${count(of, 'commit')}`)]));
}

const headline = ({commit: hash, at, subject}) => h('div', {},
  h('p', {}, subject ? prose(subject) : h('em', {class: 'muted'}, 'Its message is not kept')), h('p', {class: 'muted'}, commit(hash), ' ', day(at)));

/** The files are as they were named then, so they lead to their history, which a deleted file has too. */
const details = ({body, files, more_files: more = 0}) => (body || files.length > 0) && disclosure(
  [body && 'Message', files.length > 0 && count(files.length + more, 'file')].filter(Boolean).join(' and '),
  body && h('p', {class: 'text'}, body),
  files.map(path => h('div', {}, h('a', {class: 'path', href: href('history', {q: path})}, path))), more > 0 && h('p', {class: 'muted'}, `And ${more} more.`));

/** The last few commits on a file or a symbol, for its own page. */
export async function recentCommits(query) {
  const list = await get('/api/history', {query, limit: 4});
  if (list.match === 'words') return h('p', {class: 'muted'}, 'None is known.'); // no commit has that path
  return [
    none(list), h('ol', {class: 'list commits'}, list.commits.map(each => h('li', {}, headline(each)))), notes(list),
    list.total > list.commits.length && h('div', {}, h('a', {href: href('history', {q: query})}, `All ${count(list.total, 'commit')}`)),
  ];
}
