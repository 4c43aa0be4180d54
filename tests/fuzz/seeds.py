"""Small sound inputs for each parser, between them using all that it reads."""

import gzip

from tests.support import google_pages as google

_LINK = "https://tea.test/brew?a=1"
_JOB_ID = "01a2d6ab-d436-7e7e-8c26-059a80bb0000"

_RESULTS_PAGES = [
    google.desktop(
        google.featured("Tea", _LINK, "A drink.", ["Boil", "Steep"]),
        google.ad("Buy tea", "/aclk?adurl=https://shop.test/", stated="https://shop.test/tea"),
        google.result("Brew", _LINK, date="3 days ago", below=google.sitelinks(_LINK)),
        google.questions("Why?", "How?"),
        google.mobile_result("Green", "/goto?url=token"),
        stats="About 1,200 results (0.44 seconds)",
        above=google.spelling("tea", "taa") + google.ai_overview(["Tea is hot."], [("Wiki", _LINK)]),
        foot=google.related("green tea", "black tea"),
    ),
    google.desktop(google.no_results_notice("tea"), google.top_stories(_LINK))
    + r'<script>"id=\x22result-stats\x22\x3e0 results\u003c/div"</script><svg><path/></svg><img alt="<svg>">',
    google.desktop('<div data-abe="1">' + google.related("mint tea") + "</div>", google.result("Brew", _LINK)),
    google.basic(
        google.basic_result("Brew", _LINK, date="1 Jan 2020"),
        google.basic_questions("Why?", "How?"),
        google.related("green tea"),
        '<a href="https://support.google.com/websearch?p=featured_snippets">About</a>',
    ),
    google.basic(google.basic_answer("Hot.", "Tea", _LINK), google.basic_result("Brew", _LINK, heading="span")),
    google.CAPTCHA,
    google.CONSENT,
    google.JAVASCRIPT_WALL,
]
_WALLS = [
    "Server: cloudflare\nRetry-After: Wed, 21 Oct 2026 07:28:00 GMT\n\n<title>Just a moment...</title>"
    "<script>window._cf_chl_opt = {}</script><style>a{}</style><!-- note --><pre>x</pre><svg></svg>",
    "Content-Type: text/html\nSet-Cookie: datadome=1\nRetry-After: 120\n\n<title>Access Denied</title><code>x</code>"
    '<iframe src="/_Incapsula_Resource?x"></iframe><div id="px-captcha"><select></select></div>',
]
_URLSET = (
    '<?xml version="1.0" encoding="UTF-8"?><!-- made --><urlset xmlns:image="i"><url><loc>https://shop.test/a?b=1&amp;'
    "c=&#233;&#x41;</loc><lastmod>2026-01-02</lastmod><image:loc>/i.png</image:loc></url><url><loc><![CDATA["
    "shop.test/b]]></loc></url></urlset>"
)
_SITEMAPS = [
    _URLSET,
    gzip.compress(_URLSET.encode(), mtime=0),
    _URLSET.encode("utf-16"),
    "<s:sitemapindex><s:sitemap><s:loc>/sitemap-1.xml.gz</s:loc></s:sitemap></s:sitemapindex>",
    "https://shop.test/a\r\n  https://bücher.test:8080/b#c\n",
]
_ROBOTS = [
    "User-agent: *\nDisallow: /*?sort=\nDisallow: /shop/ # all\nAllow: /shop/$\nDisallow: /a*a*b$\nCrawl-delay: 1.5\n\n"
    "User-agent: other\nDisallow: /%e4%b8%ad/é\nSitemap: https://shop.test/sitemap.xml\nHost: shop.test\n",
    "\ufeffuser-agent: PageHaul\r\nrequest-rate: 1/5s 0900-1700\r\nvisit-time: 0900-1700\r\ncrawl-delay: 2\r\n"
    "disallow /a /b\r\nallow: /index.html\r\ndisallow: https://shop.test/c",
]
_ARTICLES = [
    '<html lang="en"><head><base href="/v2/"><title>Tea</title><meta name="description" content="Hot"></head><body>'
    '<nav class="menu"><a href="/">Home</a></nav><main><article><h1>Tea *1*</h1><p>Some <b>bold <i>and</i></b> <a '
    'href="a (b).html" title="t">linked</a> <code>`x`</code><br>text<sup>2</sup> &lt;b&gt; <del>old</del></p><img src='
    '"data:," data-src="/i.jpg" srcset="/w_4,h_3.jpg 400w" alt="A [mug]"><blockquote><ol start="3"><li>One<ul><li>Two'
    '</li></ul></li></ol></blockquote><pre><code class="language-python">a = "```"\n</code></pre></article></main>'
    '<aside hidden>Ad</aside><footer style="display:none">End</footer></body></html>',
    '<table><caption>C</caption><thead><tr><th colspan="2">A|B</th></tr></thead><tr><td rowspan="2">1</td><td><p>2</p>'
    "</td></tr><tr><td><table><tr><td>3</td></tr></table></td></tr></table><dl><dt>T</dt><dd>D</dd></dl><hr><details>"
    "<summary>S</summary>x</details><figure><picture><source srcset='/a.png 2x'><img></picture><figcaption>F"
    "</figcaption></figure><form><select><option>O</select><input type=checkbox checked></form><math><mi>x</mi></math>"
    "<svg><text>t</text></svg><template><p>t</p></template><noscript><img src=/n.png></noscript><h2><a href=#a>#</a>",
]
_STRUCTURED = [
    '<script type="application/ld+json"><![CDATA[[{"@type": "Product", "n": [1e3, -0.5, null, "\\u00e9\\ud83d\\ude00"]}'
    ']]]></script><script id="d" type="application/json">{"a": {"b": 12345678901234567890}}</script>'
    '<script>window.__STATE__ = {"a": [true]}; x["y"] = [{"b": undefined}]</script>',
    '<div itemscope itemtype="Product" itemid="p" itemref="r r"><a itemprop="url name" href="/p">P</a><div itemprop='
    '"offer" itemscope><meta itemprop="price" content="3"><time itemprop="until" datetime="2027">Soon</time></div>'
    '</div><p id="r" itemprop="note">A <b>note</b></p>',
]

SEEDS = {
    name: [seed.encode() if isinstance(seed, str) else seed for seed in seeds]
    for name, seeds in {
        "results_page": _RESULTS_PAGES,
        "wall": _WALLS,
        "sitemap": _SITEMAPS,
        "robots": _ROBOTS,
        "cursor": [f"at:{_JOB_ID}", "at:9999", "YXQ6MTI", "200", _JOB_ID[:-1] + "1"],
        "markdown": _ARTICLES,
        "structured_data": _STRUCTURED,
    }.items()
}
