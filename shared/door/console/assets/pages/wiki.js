// The wiki: its pages beside the one that is open. The server sends a page as a tree of typed nodes.

import {get, unless} from '../api.js';
import {badge, breakable, button, code, count, empty, fileLink, fill, filterField, h, header, href, muted, notice, prose, table} from '../ui.js';
import {componentsOf} from './folders.js';
import {componentMap} from './map.js';

// In the order of the list. Pages of any other kind come last.
const groups = [
  ['Start here', ['index', 'architecture', 'decisions', 'log']],
  ['Components', ['component']], ['Sources', ['source']], ['Entities', ['entity']], ['Answers', ['answer']],
];
const kinds = groups.flatMap(([, members]) => members);
const renewers = {source: 'tome wiki ingest', entity: 'tome wiki ingest', answer: 'tome wiki query --file'};
const tags = {paragraph: 'p', quote: 'blockquote', list: 'ul', item: 'li', rule: 'hr', emphasis: 'em', strong: 'strong', break: 'br'};

export default async function wiki({path}) {
  const {pages} = await get('/api/wiki/pages');
  if (pages.length === 0) {
    return [header('Wiki', 'Linked pages on the architecture, the decisions, and the sources that you add.'),
      empty('No wiki yet', 'Write one in the repository, and reload. An envoy shows it once it is committed and pushed.',
        'tome wiki build\ntome wiki ingest notes/payments.md')];
  }
  const rank = page => kinds.indexOf(page.kind) + 1 || kinds.length + 1;
  pages.sort((a, b) => rank(a) - rank(b) || a.title.localeCompare(b.title));
  path ||= (pages.find(page => page.kind === 'architecture') ?? pages[0]).path;
  const page = await unless(get('/api/wiki/page', {path}), ['not_found']);
  return h('div', {class: 'wiki'},
    page ? await article(page)
      : h('div', {class: 'stack'}, header('Wiki'), empty('No such page', [code(path), ' is not in the wiki. Choose a page from the list.'])),
    contents(pages, path));
}

function contents(pages, open) {
  const shown = h('div', {class: 'pages'});
  const groupOf = page => groups.find(([, members]) => members.includes(page.kind))?.[0] ?? 'Pages';
  const titleOf = page => page.kind === 'index' ? 'Index' : page.title;
  const filter = filterField(`Filter ${count(pages.length, 'page')}`, matches => {
    const found = pages.filter(page => matches(titleOf(page), page.path));
    fill(shown, [...Map.groupBy(found, groupOf)].map(([group, members]) => [h('h2', {}, group), members.map(page =>
      h('a', {href: href('wiki', {path: page.path}), title: page.path, 'aria-current': page.path === open && 'page'},
        h('span', {}, breakable(titleOf(page))), page.stale && badge('stale', 'warn')))]),
    found.length === 0 && muted('No page matches.'));
  });
  requestAnimationFrame(() => {
    const present = shown.querySelector('[aria-current]');
    if (present?.offsetTop > shown.clientHeight - 40) shown.scrollTop = present.offsetTop - shown.clientHeight / 2;
  });
  return h('nav', {'aria-label': 'Pages of the wiki'}, filter, shown);
}

async function article(page) {
  const [first, ...rest] = page.content;
  const titled = first?.kind === 'heading' && first.level === 1;
  const blocks = titled ? rest : page.content;
  // While the page is current, the map of the components says what its Mermaid diagram does.
  const components = page.kind === 'architecture' && !page.stale &&
    await Promise.all([get('/api/recall/project'), get('/api/files')]).then(([overview, {files}]) => componentsOf(overview, files), () => undefined);
  const diagram = components && blocks.find(block => block.language === 'mermaid');
  const caption = diagram && blocks.find(block => words(block).startsWith('Arrows point from')); // the map has other arrows
  return h('article', {class: 'stack'},
    header(titled ? draw(first.children) : page.title, '', button('Find a page', () => document.querySelector('.wiki > nav input').focus())),
    h('div', {class: 'row muted'}, page.stale && badge('stale', 'warn'), page.uncommitted && badge('uncommitted'),
      h('span', {class: 'path'}, page.path), page.made_by && h('span', {}, `written by ${page.made_by}`)),
    page.stale && staleness(page),
    h('div', {class: 'card content'}, blocks.map(block => block === diagram ? componentMap(components) : block !== caption && node(block))),
    page.truncated && notice('warn', 'The rest is not shown: a line is too long or too deeply nested. Open the file in an editor.'));
}

function staleness({changed, kind}) {
  const most = 5;
  const named = changed.slice(0, most).map((what, i) => {
    const [, path] = /^(?:file|original) (.+)(?<! \(gone\))$/.exec(what) ?? [];
    return [i > 0 && ', ', path ? fileLink(path) : what];
  });
  return notice('warn', h('strong', {}, 'This page is out of date, so no answer quotes it. '),
    'Changed since it was written: ', named, changed.length > most && ` and ${changed.length - most} more`,
    prose(`. \`${renewers[kind] ?? 'tome wiki build'}\` renews it, unless it has been edited.`));
}

const draw = (nodes = []) => nodes.map(node);

const words = ({text = '', children = []}) => text + children.map(words).join('');

function node({kind, text = '', level, start, target, children}) {
  switch (kind) {
    case 'text': return text;
    case 'code': return code(text);
    case 'code_block': return h('pre', {}, code(text));
    case 'heading': return h(`h${Math.max(level, 2)}`, {}, draw(children));
    case 'ordered_list': return h('ol', {start: start ?? 0}, draw(children));
    case 'table': return table(children[0].children.map(words), children.slice(1).map(row => row.children.map(cell => draw(cell.children))));
    case 'page_link': return h('a', {href: href('wiki', {path: target})}, draw(children));
    case 'file_link': return h('a', {href: href('code', {path: target}), title: target}, draw(children));
    case 'web_link': return h('a', {href: target, title: target, target: '_blank', rel: 'noopener noreferrer'}, draw(children));
    default: return h(tags[kind] ?? 'span', {}, draw(children));
  }
}
