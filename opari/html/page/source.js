// The source with its costs beside the lines, and each thread's part in the chosen region.
'use strict';

const MISPLACED = 'the costs may stand beside the wrong lines.';

/** @param {FileData} file */
function fileWarning(file) {
    const text = {
        current: '',
        changed: `This file has changed since the run, so ${MISPLACED}`,
        stale: `This file is newer than the program. Unless it is part of a library, ${MISPLACED}`,
        gone: 'This file has gone since the run. If it has moved, use opari html --source-root.',
        unreadable: 'This file could not be read as text.',
        omitted: '',
    }[file.state];
    return text && make('p', {class: 'warning'}, text);
}

/** For each site, its constructs: "parallel, for". */
function siteTitles() {
    const titles = run.sites.map(() => new Set());
    for (const {role, site, title} of run.paths)
        if (role !== 'part' || titles[site]?.size === 0) titles[site]?.add(title);
    return titles.map(each => [...each].join(', '));
}

/** For each site, its time with all that is nested in it, which recursion must not count twice. */
function siteTotals() {
    const inclusive =
        inclusiveSplits(run.paths, splitsOf(run.cells, run.paths.length, cell => cell[1]));
    const totals = run.sites.map(() => 0);
    run.paths.forEach((path, index) => {
        let above = path.parent;
        while (above >= 0 && run.paths[above].site !== path.site) above = run.paths[above].parent;
        if (above < 0 && path.site >= 0) totals[path.site] += sum(inclusive[index]);
    });
    return totals;
}

/** @param {number} site */
function findingsAt(site) {
    return run.findings.slice(0, run.significant).map((finding, index) => {
        const href = finding.worst && run.timeline ? `#timeline?finding=${index}` : '#summary';
        return finding.site === site &&
            make('a', {class: 'tag', href}, swatch(categoryOf[finding.property]),
                 `${index + 1}. ${finding.headline}`);
    });
}

class SourceView {
    constructor() {
        this.titles = siteTitles();
        this.totals = siteTotals();
        this.estimated = new Set(run.paths.filter(path => path.estimated).map(path => path.site));
        this.full = largest(siteSplits.map(sum));
        this.ranked = run.sites.filter(site => this.titles[site.index])
                          .sort((a, b) => sum(siteSplits[b.index]) - sum(siteSplits[a.index]));
        this.chosen = this.ranked[0] ?? run.sites[0];
        this.regions = make(
            'nav', {id: 'regions', 'aria-label': 'Regions'},
            this.ranked.map(site => this.regionLink(site)));
        this.bars = make('section', {id: 'region-threads', class: 'card', tabindex: 0});
        this.listing =
            make('section', {id: 'listing', class: 'card', tabindex: 0, 'aria-label': 'Source'});
        const side = make(
            'div', {class: 'side'},
            make(
                'section', {class: 'card'}, make('h2', {}, 'Regions, by their own time'),
                this.regions),
            this.bars);
        this.element = make(
            'div', {class: 'fills'}, make('div', {class: 'toolbar'}, legend()), mergedPathsNote(),
            make('div', {class: 'source grows'}, side, this.listing));
    }

    /** @param {SiteData} site */
    regionLink({index, place}) {
        return make(
            'a', {href: `#source?site=${index}`, title: `${place} ${this.titles[index]}`},
            make('span', {class: 'label'}, place, ' ', make('small', {}, this.titles[index])),
            stackedBar(siteSplits[index], this.full),
            make(
                'span', {class: 'number'},
                formatTime(sum(siteSplits[index]), this.estimated.has(index))));
    }

    /** @param {SiteData|undefined} site */
    costCells(site) {
        if (!site || !this.titles[site.index]) return [make('td', {colspan: 3})];
        const split = siteSplits[site.index];
        const estimated = this.estimated.has(site.index);
        return [
            make('td', {class: 'number muted'}, formatTime(this.totals[site.index], estimated)),
            make(
                'td', {class: 'number', 'data-nanos': sum(split)},
                sourceLink(site.index, formatTime(sum(split), estimated))),
            make('td', {}, stackedBar(split, this.full)),
        ];
    }

    /** @param {FileData} file @param {number} line @param {SiteData|undefined} site */
    lineRows(file, line, site) {
        const inside = line > this.chosen.line && line <= this.chosen.lastLine;
        const standIn = site && make('i', {class: 'muted'}, this.titles[site.index]);
        const look = {class: line === this.chosen.line ? 'chosen' : inside ? 'inside' : null};
        const tags = site ? findingsAt(site.index).filter(Boolean) : [];
        return [
            make(
                'tr', look, this.costCells(site), make('th', {scope: 'row'}, String(line)),
                make('td', {class: 'text'}, file.lines[line] ?? standIn)),
            tags.length > 0 &&
                make('tr', look, make('td', {colspan: 4}), make('td', {class: 'tags'}, tags)),
        ];
    }

    drawListing() {
        const file = run.files[this.chosen.file];
        const sites = new Map(run.sites.filter(site => site.file === this.chosen.file)
                                  .map(site => [site.line, site]));
        const held = Object.keys(file.lines).map(Number);
        const lines = [...new Set([...held, ...sites.keys()])].sort((a, b) => a - b);
        const rows = lines.flatMap(
            (line, index) =>
                [line > (lines[index - 1] ?? 0) + 1 &&
                     make(
                         'tr', {class: 'gap'}, make('td', {colspan: 3}), make('th', {}, '⋯'),
                         make('td')),
                 ...this.lineRows(file, line, sites.get(line)),
        ]);
        const headings = ['with nested', 'own time', '', 'line', ''].map(
            text => make('th', {scope: 'col'}, text));
        const partial = held.length < file.length ?
            'To keep the page small, it holds only the lines around regions.' :
            file.state === 'omitted' ? 'The page was made with --no-source.' :
                                       '';
        refill(
            this.listing, make('h2', {class: 'path'}, file.path), fileWarning(file),
            partial && make('p', {class: 'muted'}, partial),
            make(
                'div', {class: 'scrolls'},
                make(
                    'table', {class: 'code'}, make('thead', {}, make('tr', {}, headings)),
                    make('tbody', {}, rows))));
    }

    /** @param {URLSearchParams} query */
    show(query) {
        this.chosen = run.sites[Number(query.get('site') ?? -1)] ?? this.chosen;
        const site = this.chosen.index;
        const caption = this.titles[site] ? `${this.titles[site]}, with what is nested in it` :
                                            'No region begins on this line.';
        [...this.regions.children].forEach(
            (link, rank) =>
                link.setAttribute('aria-current', String(this.ranked[rank] === this.chosen)));
        refill(
            this.bars, make('h2', {}, `Threads at ${this.chosen.place}`),
            make('p', {class: 'muted'}, caption),
            threadBars(
                splitsByThread(path => run.paths[path].site === site), this.estimated.has(site)));
        this.drawListing();
        this.regions.querySelector('[aria-current=true]')?.scrollIntoView({block: 'nearest'});
        this.listing.querySelector('.chosen')?.scrollIntoView({block: 'center'});
    }
}
