// The commits on a file, a folder, a symbol or some words.

import {get} from '../api.js';
import {counted} from '../source.js';
import {card, commit, count, day, disclosure, fileLink, h, header, href, later, link, list, muted, prose, searchForm, sentence, split} from '../ui.js';

const atFirst = 30;
const most = 200;

export default function history({q = '', all}) {
  return [
    header('History', 'The commits that changed a file, a folder or a symbol, or whose messages hold some words.'),
    searchForm('history', {q}, 'q', 'A path, PATH#SYMBOL or words', 'Find'),
    later(commits(q, all ? most : atFirst)),
  ];
}

const notes = log => log.notes.map(note => muted(prose(sentence(note))));

const none = log => log.commits.length === 0 && muted(log.complete ? 'There is none.' : 'None is known.');

async function commits(q, limit) {
  const log = await get('/api/history', {query: q, limit});
  const title = {all: 'The latest commits', path: `Changed ${log.path}`, lines: `Changed the lines of ${log.symbol}`, words: 'The best matches'}[log.match];
  const found = card(counted(title, log.commits, log.total), notes(log), none(log),
    h('ol', {class: 'list commits'}, log.commits.map((each, i) =>
      h('li', {class: 'stack tight', 'data-resume': i === atFirst}, headline(each), details(each)))),
    log.total > limit && limit < most && h('div', {}, link('Show more', 'history', {q, all: 1})));
  return log.together.length === 0 ? found : split(found, card('Often changes with', muted('Routine commits, such as sweeping ones, are not counted.'),
    list(log.together, ({path, commits, of}) => h('div', {}, fileLink(path), muted(`in ${commits} of ${count(of, 'commit')}`)))));
}

const headline = ({commit: hash, at, subject}) => h('div', {},
  h('p', {}, subject ? prose(subject) : h('em', {class: 'muted'}, 'Its message is not kept')), muted(commit(hash), ' ', day(at)));

/** The files are as they were named then, so they lead to their history, which a deleted file has too. */
const details = ({body, files, more_files: more = 0}) => (body || files.length > 0) && disclosure(
  [body && 'Message', files.length > 0 && count(files.length + more, 'file')].filter(Boolean).join(' and '),
  body && h('p', {class: 'text'}, body),
  files.map(path => h('div', {}, h('a', {class: 'path', href: href('history', {q: path})}, path))), more > 0 && muted(`And ${more} more.`));

/** The last few commits on a file or a symbol, for its own page. */
export async function recentCommits(query) {
  const log = await get('/api/history', {query, limit: 4});
  if (log.match === 'words') return muted('None is known.'); // no commit has that path
  return [
    none(log), h('ol', {class: 'list commits'}, log.commits.map(each => h('li', {}, headline(each)))), notes(log),
    log.total > log.commits.length && h('div', {}, link(`All ${count(log.total, 'commit')}`, 'history', {q: query})),
  ];
}
