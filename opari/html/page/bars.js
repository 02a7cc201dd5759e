// The colours of the categories, as swatches and bars.
'use strict';

/** @param {number} category */
function colourOf(category) {
    return `var(--${categories[category].name})`;
}

/** @param {number} category */
function swatch(category) {
    return make('span', {class: 'swatch', style: `background:${colourOf(category)}`});
}

/**
 * "Work 1.20 s, Imbalance 310 ms"
 * @param {Split} split
 */
function describeSplit(split) {
    return split
        .flatMap((time, index) => time > 0 ? `${categories[index].title} ${formatTime(time)}` : [])
        .join(', ');
}

/** @param {Split} split @param {number} full the time that fills the bar */
function stackedBar(split, full) {
    const parts = split.map((time, category) => {
        const style = `width:${100 * time / full}%;background:${colourOf(category)}`;
        return time > 0 && make('span', {style});
    });
    const title = describeSplit(split) || 'No time';
    return make('span', {class: 'bar', role: 'img', title, 'aria-label': title}, parts);
}

/** The categories that the run has any of. */
function legend() {
    const entries = categories.map(
        (category, index) => category.time > 0 &&
            make('li', {title: category.meaning}, swatch(index), category.title));
    return make('ul', {class: 'legend', 'aria-label': 'Colours'}, entries);
}

/**
 * A bar for each thread that has any time.
 * @param {Split[]} splits
 */
function threadBars(splits, estimated = false) {
    const full = largest(splits.map(sum));
    const rows = splits.map(
        (split, thread) => sum(split) > 0 &&
            make('tr', {}, make('th', {scope: 'row'}, threads[thread].title),
                 make('td', {class: 'wide'}, stackedBar(split, full)),
                 make('td', {class: 'number'}, formatTime(sum(split), estimated))));
    return make('table', {class: 'thread-bars'}, make('tbody', {}, rows));
}

/** @param {number} site @param {string} text */
function sourceLink(site, text = placeOf(site)) {
    return site >= 0 && make('a', {href: `#source?site=${site}`}, text);
}
