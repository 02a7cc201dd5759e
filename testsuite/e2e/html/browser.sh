# shellcheck shell=bash
# Drives one headless Chromium through WebDriver. Source it after the harness, and call
# browser_start once, before run_tests.

browser_stop() {
    [[ -z ${session:-} ]] || curl -s --noproxy '*' -X DELETE "$session" >/dev/null
    kill "$driver"
    wait "$driver"
    rm -rf "$browser_folder"
}

browser_capabilities() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --disable-dev-shm-usage
        '--host-resolver-rules=MAP * ~NOTFOUND' '--window-size=1400,900'
        --remote-debugging-pipe "--user-data-dir=$browser_folder/profile")
    ((EUID != 0)) || flags+=(--no-sandbox)
    printf '%s\n' "${flags[@]}" | jq -Rn --arg binary "$(command -v chromium chromium-browser | head -n 1)" '{
        capabilities: {alwaysMatch: {
            "goog:chromeOptions": {binary: $binary, args: [inputs]},
            "goog:loggingPrefs": {browser: "ALL", performance: "ALL"}}}}'
}

browser_start() {
    command -v chromedriver >/dev/null || fail 'these tests need chromium and chromium-driver'
    browser_folder=$(mktemp -d)
    : >"$browser_folder/log"
    chromedriver --port=0 >"$browser_folder/log" 2>&1 &
    driver=$!
    trap browser_stop EXIT
    local port='' answer
    until [[ -n $port ]]; do
        kill -0 "$driver" || fail "chromedriver ended: $(cat "$browser_folder/log")"
        sleep 0.1
        port=$(sed -n 's/.*started successfully on port \([0-9]*\).*/\1/p' "$browser_folder/log")
    done
    answer=$(browser_capabilities | curl -s --noproxy '*' -d @- "http://127.0.0.1:$port/session")
    session=http://127.0.0.1:$port/session/$(jq -er .value.sessionId <<<"$answer") ||
        fail "Chromium did not start: $answer"
}

# webdriver PATH [JSON]: prints the answer. Without JSON it is a GET.
webdriver() {
    local answer
    answer=$(curl -s --noproxy '*' --fail-with-body ${2:+-d "$2"} "$session/$1") ||
        fail "$1 ${2:-}: ${answer:0:600}"
    echo "$answer"
}

# page EXPRESSION: its value as JSON, once the page has been painted. It may use one(SELECTOR),
# all(SELECTOR) and nanos(ELEMENT).
page() {
    local script="const one = selector => document.querySelector(selector);
        const all = selector => [...document.querySelectorAll(selector)];
        const nanos = element => Number(element.dataset.nanos);
        return new Promise(done => requestAnimationFrame(() => setTimeout(done))).then(() => ($1));"
    webdriver execute/sync "$(jq -n --arg script "$script" '{$script, args: []}')" | jq -c .value
}

# expect_page EXPRESSION WANTED
expect_page() {
    expect_equal "$(page "$1")" "$2" "$1"
}

# expect_text SELECTOR EXTENDED-REGEX
expect_text() {
    page "one('$1').innerText" >text
    expect_match text "$2"
}

# visit FILE[#VIEW]
visit() {
    webdriver url '{"url": "about:blank"}' >/dev/null
    webdriver se/log '{"type": "performance"}' >/dev/null
    webdriver url "{\"url\": \"file://$PWD/$1\"}" >/dev/null
}

# Returns only once the page has heard of the change of view.
go_back() {
    page "new Promise(done => { addEventListener('hashchange', () => done()); history.back(); })" >/dev/null
}

# element_at SELECTOR: WebDriver's reference to it.
element_at() {
    page "one('$1')"
}

# perform TYPE ACTIONS: real input from a key, pointer or wheel.
perform() {
    webdriver actions "{\"actions\": [{\"type\": \"$1\", \"id\": \"$1\", \"actions\": [$2]}]}" >/dev/null
}

# click SELECTOR
click() {
    webdriver "element/$(element_at "$1" | jq -r '.[]')/click" '{}' >/dev/null
}

# press KEY...: a character, or one of the names below.
press() {
    local -A codes=([tab]='\uE004' [left]='\uE012' [up]='\uE013' [right]='\uE014'
        [down]='\uE015')
    local key actions=''
    for key; do
        key=${codes[$key]:-$key}
        actions+=",{\"type\": \"keyDown\", \"value\": \"$key\"}, {\"type\": \"keyUp\", \"value\": \"$key\"}"
    done
    perform key "${actions#,}"
}

# Since the last visit the console got nothing, and nothing but the page itself was requested.
expect_quiet() {
    expect_equal "$(webdriver se/log '{"type": "browser"}' | jq -c .value)" '[]' 'the console'
    local requests
    requests=$(webdriver se/log '{"type": "performance"}' | jq -c '[.value[].message | fromjson
        | .message | select(.method == "Network.requestWillBeSent") | .params
        | select(.documentURL | startswith("file:")) | .request.url | split(":")[0]]')
    expect_equal "$requests" '["file"]' 'the requests'
}
