// Where the keyboard is after a page is drawn, drawn again, or come back to.

/** Keeps some values with the history's entry, where a page finds them after a change and after going back. */
export const keep = values => history.replaceState({...history.state, ...values}, '');

/** Gives the keyboard a place to go on from, when what had the focus is gone. */
export const toHeading = () => document.querySelector('h1').focus({preventScroll: true});

/** Focuses an element that need not be a control, and brings it into view. */
export function focusOn(element) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus();
}

/** Focuses the twin of a link or a summary that was drawn again. A button's twin might do something else. */
export function refocus(place, old) {
  const twin = [...place.querySelectorAll('a, summary')].find(each => each.isEqualNode(old));
  if (twin) twin.focus({preventScroll: true});
  else toHeading();
}

const linksTo = (main, address) => [...main.querySelectorAll('a')].filter(link => link.href === address);

/** Notes the link by which a page is left. */
export function noteLink({currentTarget: main, target}) {
  const link = target.closest('a[href^="#/"]');
  if (link && link.href !== location.href) keep({leftBy: {address: link.href, nth: linksTo(main, link.href).indexOf(link)}});
}

/** Goes to the link by which this page was left, or else to where the page says to resume, if that is there by now. */
function resume(main) {
  const {address, nth} = history.state?.leftBy ?? {};
  const element = linksTo(main, address)[nth] ?? main.querySelector('[data-resume]');
  element?.closest('details')?.setAttribute('open', '');
  if (element) focusOn(element);
}

/**
 * Calls `replace`, which puts a page in `main`, and places the focus. `inPlace` says that it is the
 * same page after a change. `signal` ends the wait for the parts that come later.
 */
export function turnPage(main, replace, {inPlace, signal}) {
  const old = document.activeElement;
  const cards = () => [...main.querySelectorAll('.card, tbody tr')];
  const used = inPlace ? cards().findLastIndex(card => card.contains(old)) : -1;
  replace();
  if (!inPlace) scrollTo(0, 0);
  const field = old.matches('input[name]') && [...main.querySelectorAll('input')].find(input => input.name === old.name);
  const view = old.matches('nav .chip') && main.querySelector('.chip[aria-current]');
  // The keyboard goes on from the card or the row that it was in, and not from a button that a second Enter would press.
  const card = cards()[Math.min(used, cards().length - 1)];
  card?.setAttribute('tabindex', -1);
  const start = field || view || card || main.querySelector('[autofocus]') || main.querySelector('h1');
  start.focus({preventScroll: true});
  start.setSelectionRange?.(start.value.length, start.value.length);
  if (inPlace) return;
  resume(main);
  main.addEventListener('filled', () => document.activeElement === start && resume(main), {signal});
}
