"""What Chromium is asked of a page that it has drawn."""

STICKING_OUT = """() => [...document.body.querySelectorAll('*')]
    .filter(e => e.getBoundingClientRect().right > innerWidth + 0.5 ||
        e.clientWidth && e.scrollWidth > e.clientWidth + 1)
    .map(e => e.outerHTML.slice(0, 120))"""
# Text whose contrast with its background is under the 4.5 that WCAG asks for.
TOO_FAINT = """() => {
    const parts = colour => colour.match(/[\\d.]+/g).map(Number);
    const linear = c => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
    const light = colour => [0.2126, 0.7152, 0.0722].reduce((sum, w, i) => sum + w * linear(parts(colour)[i]), 0.05);
    const ground = e => {
        const colour = getComputedStyle(e).backgroundColor;
        return parts(colour)[3] === 0 ? ground(e.parentElement) : colour;
    };
    return [...document.body.querySelectorAll('*')]
        .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim()))
        .filter(e => (r => Math.max(r, 1 / r) < 4.5)(light(getComputedStyle(e).color) / light(ground(e))))
        .map(e => e.outerHTML.slice(0, 120));
}"""
LOOPBACK_ONLY = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-background-networking",
    "--disable-quic",
]
