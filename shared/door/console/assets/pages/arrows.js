// Where the boxes of the picture go, and the arrows between them.

/**
 * Returns the rows, top first, and the edges to draw at rest. A cycle is cut at
 * its least used import, and an edge that a longer path implies is left out.
 */
export function arrange(boxes) {
  const uses = new Map(boxes.map(box => [box.path, []]));
  const reaches = (from, to, seen = new Set()) =>
    from === to || !seen.has(from) && seen.add(from) && uses.get(from).some(next => reaches(next, to, seen));
  for (let rank = 0; boxes.some(box => rank < box.uses.length); rank++) {
    for (const {path, uses: {[rank]: used}} of boxes) {
      if (uses.has(used) && !reaches(used, path)) uses.get(path).push(used);
    }
  }
  const heights = new Map();
  const height = path => heights.get(path) ?? heights.set(path, Math.max(-1, ...uses.get(path).map(height)) + 1).get(path);
  const edges = [...uses].flatMap(([from, all]) =>
    all.filter(to => !all.some(other => other !== to && reaches(other, to))).map(to => [from, to]));

  // A box goes under the boxes that point to it, which uncrosses most edges. One that uses nothing
  // goes right under them, and one with no edge in a last row.
  const across = new Map();
  const pull = ({path}) => {
    const above = edges.filter(([, to]) => to === path).map(([from]) => across.get(from));
    return above.length ? above.reduce((a, b) => a + b) / above.length : 1;
  };
  const level = ({path}) => {
    const users = edges.filter(([, to]) => to === path).map(([from]) => height(from));
    return height(path) || (users.length > 0 ? Math.min(...users) - 1 : -1);
  };
  const rows = [...Map.groupBy(boxes, level)].sort(([a], [b]) => b - a).map(([, row]) => row);
  for (const row of rows) row.sort((a, b) => pull(a) - pull(b)).forEach(({path}, i) => across.set(path, (i + .5) / row.length));
  return {rows, edges};
}

const middle = box => box.offsetLeft + box.offsetWidth / 2;

/** The path from one element to another, among `all` that stand in rows `width` wide. */
export function curve(a, b, all, width) {
  const lean = box => Math.max(-box.offsetWidth / 3, Math.min(box.offsetWidth / 3, (middle(b) - middle(a)) / 6));
  const [down, up] = [a.offsetTop < b.offsetTop, a.offsetTop > b.offsetTop];
  const [x1, y1] = [middle(a) + lean(a), a.offsetTop + (down ? a.offsetHeight : 0)];
  const [x2, y2] = [middle(b) - lean(b), b.offsetTop + (up ? b.offsetHeight : 0)];
  const between = all.filter(box => box.offsetTop > y1 && box.offsetTop + box.offsetHeight < y2);
  if (between.length === 0) {
    const bend = Math.max(26, Math.abs(y2 - y1) / 2);
    return `M${x1} ${y1}C${x1} ${y1 + (down ? bend : -bend)} ${x2} ${y2 + (up ? bend : -bend)} ${x2} ${y2}`;
  }
  // It passes each row in the nearest gap, or it would seem to come from the box that hides it.
  let [x, y, path] = [x1, y1, `M${x1} ${y1}`];
  const stepTo = (toX, toY) => `C${x} ${(y + toY) / 2} ${toX} ${(y + toY) / 2 - 4} ${toX} ${toY}`;
  for (const [top, row] of [...Map.groupBy(between, box => box.offsetTop)].sort(([p], [q]) => p - q)) {
    const aim = (x + x2) / 2;
    const sides = row.flatMap(box => [box.offsetLeft - 7, box.offsetLeft + box.offsetWidth + 7]).filter(side => side > 0 && side < width);
    const free = row.every(box => Math.abs(middle(box) - aim) > box.offsetWidth / 2 + 7);
    const gap = free ? aim : sides.sort((p, q) => Math.abs(p - aim) - Math.abs(q - aim))[0] ?? aim;
    path += `${stepTo(gap, top)}V${top + row[0].offsetHeight}`;
    [x, y] = [gap, top + row[0].offsetHeight];
  }
  return path + stepTo(x2, y2);
}

/** The path from one element to another in a single column, through the margin on its left. */
export function arc(a, b) {
  const [x, y1, y2] = [a.offsetLeft, a.offsetTop + a.offsetHeight * .7, b.offsetTop + b.offsetHeight * .3];
  const out = x - Math.min(x - 2, 12 + Math.sqrt(Math.abs(y2 - y1)) * 1.3);
  const turn = Math.sign(y2 - y1) * 10;
  return `M${x} ${y1}Q${out} ${y1} ${out} ${y1 + turn}V${y2 - turn}Q${out} ${y2} ${out + 8} ${y2}H${x}`;
}
