// The picture of the components: boxes, each above what it uses, and folders that open.

import {keep} from '../focus.js';
import {folderName} from '../source.js';
import {count, fill, h, href, muted, prose, svg} from '../ui.js';
import {arc, arrange, curve} from './arrows.js';
import {grouping, openAtFirst, within} from './folders.js';

/** Which folders are open is kept with the history's entry, so that going back shows the same picture. */
export function componentMap(components) {
  const boxesWith = grouping(components);
  const open = new Set(history.state?.open ?? openAtFirst(boxesWith));
  const place = h('div', {class: 'stack'});
  const toggle = folder => {
    if (open.delete(folder)) [...open].filter(other => within(other, folder)).forEach(other => open.delete(other));
    else open.add(folder);
    keep({open: [...open]});
    [...draw().querySelectorAll('.box')].find(box => within(box.dataset.path, folder))?.firstChild.focus();
  };
  const draw = () => fill(place,
    muted('Each uses those that it points to. Point at one, or give it the focus, to see all its arrows.'),
    open.size > 0 && h('div', {class: 'row'}, h('span', {class: 'muted'}, 'Open folders'), [...open].sort().map(folder =>
      h('button', {type: 'button', class: 'chip', 'aria-label': `Close ${folder}`, onclick: () => toggle(folder)}, `${folder}/ ×`))),
    picture(boxesWith(open), toggle));
  return draw();
}

/** A folder's box opens into those of its components. A component's leads to its page, and opens to list its own folders. */
function box({path, purpose, members, folders = [], files, uses}, toggle) {
  const inside = members?.map(member => member.path.slice(path.length + 1)).filter(Boolean).join(', ');
  const about = [
    h('strong', {}, members ? `${path}/` : folderName(path)),
    h('span', {class: 'purpose', title: inside ?? purpose}, inside ?? prose(purpose ?? '')),
    uses.length > 0 && h('span', {class: 'uses'}, `Uses ${uses.map(folderName).join(', ')}`),
    h('span', {class: 'size'}, count(files, 'source file')),
  ];
  return h('div', {class: members ? 'box folder' : 'box', 'data-path': path}, members
    ? h('button', {type: 'button', 'aria-expanded': 'false', onclick: event => event.detail > 1 || toggle(path)}, about,
      h('span', {}, `▸ ${members.length} components`))
    : h('a', {href: href('code', {folder: path})}, about),
  folders.length > 0 && h('details', {}, h('summary', {}, count(folders.length, 'folder')),
    h('div', {class: 'row'}, folders.map(name => h('a', {href: href('code', {folder: `${path}/${name}`})}, `${name}/`)))));
}

function picture(boxes, toggle) {
  const {rows, edges} = arrange(boxes);
  const elements = new Map(boxes.map(each => [each.path, box(each, toggle)]));
  const lines = svg('g');
  const choose = event => draw(event.target.closest('.box')?.dataset.path);
  const map = h('div', {class: 'map', onmouseover: choose, onfocusin: choose, onmouseleave: () => draw(), onfocusout: () => draw()},
    svg('svg', {'aria-hidden': 'true'},
      svg('marker', {id: 'arrow', viewBox: '0 0 8 8', refX: 7, refY: 4, markerWidth: 5, markerHeight: 5, orient: 'auto'}, svg('path', {d: 'M0 0L8 4L0 8z'})),
      lines),
    rows.map(row => h('div', {class: 'level'}, row.map(({path}) => elements.get(path)))));

  // A chosen box shows all its edges and no others.
  function draw(chosen) {
    const shown = !chosen ? edges : boxes.flatMap(({path, uses}) => uses.map(used => [path, used])).filter(edge => edge.includes(chosen));
    const route = getComputedStyle(map.lastChild).flexDirection === 'column' ? arc : curve;
    map.classList.toggle('chosen', Boolean(chosen));
    for (const [path, element] of elements) element.classList.toggle('near', path === chosen || shown.some(edge => edge.includes(path)));
    fill(lines, shown.map(([from, to]) => svg('path', {d: route(elements.get(from), elements.get(to), [...elements.values()], map.offsetWidth)})));
  }
  new ResizeObserver(() => draw(map.querySelector('.box:has(:focus-visible)')?.dataset.path)).observe(map);
  return map;
}
