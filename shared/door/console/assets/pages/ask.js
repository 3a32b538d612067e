// A question, its answer, and what the answer rests on.

import {get, post, session, unless} from '../api.js';
import {basis, quote, symbolLink, unquoted} from '../source.js';
import {badge, card, citation, commit, fileLink, form, go, h, header, href, later, link, list, muted, notice, prose} from '../ui.js';
import {memoryLink} from './memory.js';

export default function ask({q = ''}) {
  return [
    header('Ask', 'About the code, what was decided, what was tried, or the documents. Every answer names its sources.'),
    form({class: 'row ask', role: 'search'}, values => go('ask', values),
      h('input', {class: 'grow', name: 'q', value: q, required: true, autofocus: true, autocomplete: 'off', 'aria-label': 'Question',
        placeholder: 'Which files handle retries?'}),
      h('button', {class: 'primary'}, 'Ask')),
    later(q ? answer(q) : suggestions()),
  ];
}

async function suggestions() {
  const overview = await unless(get('/api/recall/project'), ['not_indexed'], {components: []});
  const file = overview.components.flatMap(component => component.key_files)[0];
  const questions = ['What does this project do?', 'How do I run the tests?', file && `Who imports ${file}?`, 'What have we decided?'];
  return [
    h('div', {class: 'row'}, questions.filter(Boolean).map(q => h('a', {class: 'chip', href: href('ask', {q})}, q))),
    overview.purpose && card(session.project, h('p', {}, prose(overview.purpose)),
      h('div', {}, link('See how it is put together', 'code'))),
  ];
}

async function answer(question) {
  const [routed, found] = await Promise.all([post('/api/route', {question}), post('/api/search', {query: question, limit: 20})]);
  const same = (a, b) => a.layer === b.layer && a.id === b.id;
  const unsaid = text => !unmarked(routed.answer).includes(text) && text;
  const others = found.results.filter(result => !routed.sources.some(source => same(source, result))).slice(0, 5);
  return [
    routed.notice && notice('warn', routed.notice),
    card('',
      h('div', {class: 'answer'}, routed.answer.match(/^>.*(\n>.*)*|.+/gm)?.map(text => block(text, routed.sources))),
      muted(`By ${routed.made_by}`, basis(routed))),
    routed.sources.length > 0 && card('Sources', h('ol', {class: routed.answer.includes('[1]') ? 'list sources numbered' : 'list sources'},
      routed.sources.map(source => h('li', {class: 'stack tight'}, item(source, unsaid(found.results.find(result => same(source, result))?.text))))),
    unquoted(routed.sources)),
    others.length > 0 && card('Also found', list(others, result => item(result, result.text))),
  ];
}

const unmarked = quoted => quoted.replace(/^> ?/gm, '');

/** A quotation in an answer, or a line. One that is an item of a list, and starts with a source's path, links to it. */
function block(text, sources) {
  if (text.startsWith('>')) return h('blockquote', {class: 'text', dir: 'auto'}, prose(unmarked(text)));
  const [, bullet, path, lines, rest] = /^(- )([^\s:]+)(:\d+(?:-\d+)?)?(.*)/.exec(text) ?? [];
  if (!bullet) return h('p', {class: 'text'}, tagged(text, sources));
  const cited = sources.some(source => source.layer === 'file' && source.path === path);
  return h('p', {class: 'text point'}, cited ? [fileLink(path, lines?.slice(1).split('-')), prose(rest)] : tagged(text.slice(2), sources));
}

/** Text in which the tag of a cited memory, such as "[m8 ada]", leads to that memory. */
function tagged(text, sources) {
  const tag = [...text.matchAll(/\[(\w+)([^[\]]*)\]/g)].find(([, id]) => sources.some(source => source.layer === 'decision' && source.id === id));
  if (!tag) return prose(text);
  const [whole, id, rest] = tag;
  return [
    prose(text.slice(0, tag.index)), h('span', {class: 'muted'}, memoryLink(id), rest.replace(/ remember:\w+/, '')),
    tagged(text.slice(tag.index + whole.length), sources),
  ];
}

const item = (source, text) => [
  h('div', {class: 'row'}, badge(source.layer, 'accent'), sourceLink(source),
    source.layer === 'file' && source.symbol && h('span', {}, h('span', {class: 'muted'}, 'in '), symbolOf(source)),
    source.history && badge('no longer holds', 'warn'), source.uncommitted && badge('uncommitted')),
  text && h('p', {class: 'muted text excerpt'}, prose(text)), quote(source.excerpt),
];

/** A document's section has no page of its own. */
const symbolOf = ({path, symbol}) => /\s/.test(symbol) || /\.(md|mdx|rst|txt|adoc|json|ya?ml|toml)$/i.test(path)
  ? h('span', {class: 'muted'}, symbol) : symbolLink(path, symbol);

function sourceLink({layer, id, path, lines, page, heading}) {
  switch (layer) {
    case 'decision': return memoryLink(id);
    case 'document': return h('a', {href: lines && id === path ? href('wiki', {path}) : href('documents', {q: heading})}, citation({path, page, heading}));
    case 'project': return link(path ?? id, 'code');
    case 'task': return link(id, 'runs', {task: id});
    case 'commit': return commit(id);
    case 'file': return fileLink(path ?? id, lines);
    default: return h('span', {}, id);
  }
}
