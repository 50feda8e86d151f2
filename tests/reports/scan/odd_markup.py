"""Seeded pages of odd markup. Each tries to call one address, or to run a script that logs it."""

import random
import re

SVG = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
XHTML = "http://www.w3.org/1999/xhtml"

# § stands for the address and ¶ for the script. They are filled in last, so that no change reaches them.
CSS = [
    '@import "§";',
    "@import/**/'§';",
    "@import url(§) layer(a);",
    "@\\69mport'§';",
    "@import \"data:text/css,@import'§'\";",
    "@import \"data:image/png,@import'§'\";",
    "*{background:url(§)}",
    "*{background:\\75 r\\6c ( '§' )}",
    '*{background:image-set("§" 1x)}',
    '*{background:-webkit-image-set("data:image/png," 9x,"§" 1x)}',
    '*{--a:"§";background:image-set(var(--a) 1x)}',
    '*{background:image-set(if(else:"§") 1x)}',
    '@function --a(){result:"§"}*{background:image-set(--a() 1x)}',
    "*{cursor:url(§),auto;mask:url(§)}",
    "@font-face{font-family:a;src:url(§)}*{font-family:a}",
    "@property --a{syntax:'<image>';inherits:true;initial-value:url(§)}*{background:var(--a)}",
    "@media all{*{&{content:url(§)}}}",
    '*{a:u+aurl(#/*)"*/);background:url(§);b:"}',
    "*{a:url(a b\\\\);background:url(§)}",
]
CSS_AROUND = [
    *(('@charset "a;', '";'), ("@layer 'a;", "';"), ("@layer a /*;", "*/;"), ("@layer url(#;", ");")),
    *(("/*", "*/"), ("/*/", ""), ('a{content:"', '"}'), ("a{content:'\\\\'}", ""), ('a{content:"\n}', "")),
    *(
        ("a{b:url(#", ")}"),
        ("<!--", "-->"),
        ("<![CDATA[", "]]>"),
        ("@namespace a ", ";"),
        ("/<!---->*", "*/"),
    ),
    *(("/*<g>*/</g>", "*/"), ("<g>/*</g>", "*/"), ("/&#42;", "*/"), ("a{content:'&apos;}", "'}")),
]
HTML = [
    '<img src="§"/>',
    "<image src='§'/>",
    '<img srcset="data:image/png,a 9x,§ 1x"/>',
    '<img srcset="a (,data:image/png,),§"/>',
    '<picture><source srcset="§"/><img/></picture>',
    '<input type="image" src="§"/>',
    '<video poster="§"></video>',
    '<audio src="§"></audio>',
    '<table background="§"><tr><td>a</td></tr></table>',
    '<link rel="stylesheet" href="§"/>',
    '<link rel="preload" as="image" imagesrcset="§"/>',
    '<link rel="icon stylesheet" href="data:text/css,@import\'§\'"/>',
    '<link rel="stylesheet" href="#"/>{}*{background:url(§)}',
    '<meta http-equiv="refresh" content="0;url=§" content="9"/>',
    '<meta content="0,\'§\'" http-equiv="REFRESH"/>',
    '<base href="§"/><img src="#a"/>',
    '<iframe src="§"></iframe>',
    "<iframe srcdoc=\"&lt;img src='§'&gt;\"></iframe>",
    '<object data="§"></object>',
    '<p style="background:url(§)">a</p>',
    '<a href="§">a</a>',
    '<a href="java&#9;script:¶">a</a>',
    '<img src="data:," onerror="¶"/>',
    "<script>¶</script>",
]
DRAWING = [
    '<image href="§" width="9" height="9"/>',
    '<image xlink:href="§" width="9" height="9"/>',
    '<rect width="9" height="9" mask="url(§)"/>',
    '<rect width="9" height="9" cursor="\\75rl(§),auto"/>',
    '<filter id="f"><feImage href="§"/></filter><rect width="9" height="9" filter="url(#f)"/>',
    '<image width="9" height="9"><set attributeName="href" to="§"/></image>',
    '<image width="9" height="9"><animate attributeName="href" values="#a;§" dur="1ms" fill="freeze"/></image>',
    '<a><set attributeName="href" to="javascript:¶"/><text>a</text></a>',
    '<animate attributeName="x" dur="1s" onbegin="¶"/>',
    "<script>¶</script>",
    f'<h:script xmlns:h="{XHTML}">¶</h:script>',
    f'<h:img xmlns:h="{XHTML}" src="§"/>',
    '<image xmlns:l="http://www.w3.org/1999/xlink" l:href="§" width="9" height="9"/>',
]
_ELEMENTS = """
    svg math style title textarea xmp noscript noembed noframes iframe template select option table tr
    colgroup frameset foreignObject desc mtext mglyph form p a plaintext
"""
AROUND = [
    *((f"<{name}>", f"</{name}>") for name in _ELEMENTS.split()),
    *(("<!--", "-->"), ("<!-->", "-->"), ("<!--->", ""), ("<!--", "--!>"), ("<![CDATA[", "]]>")),
    *(("<![CDATA[>", "]]>"), ("<?a ", "?>"), ("<!", ">"), ("</ ", ">"), ("<!--[if mso]>", "<![endif]-->")),
    *(('<p title="', '">'), ("<p title='", "'>"), ("<p data-a=", ">"), ('</p a="', '">')),
    ('<div><template shadowrootmode="open">', "</template></div>"),
    ('<math><annotation-xml encoding="text/html">', "</annotation-xml></math>"),
    *((f'<{name}><p title="</{name}>', '">') for name in ("noscript", "style", "title", "xmp", "iframe")),
    *((f"<svg><{name}><!--</{name}>", "--></svg>") for name in ("style", "title", "textarea", "noscript")),
]
XML_AROUND = [
    *((f"<{name}>", f"</{name}>") for name in ("g", "style", "title", "desc", "metadata", "switch", "defs")),
    *(("<!--", "-->"), ("<!-->", "-->"), ("<![CDATA[", "]]>"), ("<?a ", "?>"), ('<g xmlns="urn:a">', "</g>")),
    *(('<g xmlns="">', "</g>"), ("&nbsp;", ""), ("", "&"), ("<\u2c00/>", "")),
    (f'<foreignObject width="9" height="9"><div xmlns="{XHTML}">', "</div></foreignObject>"),
    (f'<template xmlns="{XHTML}">', "</template>"),
]
PROLOGS = [
    '<?xml version="1.1"?>',
    '<?xml-stylesheet href="§"?>',
    '<?xml-stylesheet type="text/css" href="data:text/css,@import\'§\'"?>',
    '<!DOCTYPE svg SYSTEM "§">',
    '<!DOCTYPE svg PUBLIC "-//W3C//DTD XHTML 1.1//EN" "a.dtd">',
    '<!DOCTYPE svg [<!ATTLIST svg onload CDATA "¶">]>',
    "<!DOCTYPE svg [<!ENTITY nbsp \"<image href='§'/>\">]>",
    '<!DOCTYPE svg [<!ENTITY nbsp SYSTEM "§">]>',
]
NOISE = [*"\"'<>/\\= \t\n\r\f\v\0;,()`\xa0", "/**/", "&#9;", "&quot;", "&sol;", "-->", "</style>", "<svg>"]


def odd_page(seed, address):
    """A file's name and its text."""
    chance = random.Random(seed)
    name, text = (f"{seed}.svg", _image(chance)) if seed % 3 == 0 else (f"{seed}.html", _page(chance))
    # Without its slashes, the search of prose does not see it, and a browser still calls it.
    spelled = chance.choice([address, address.replace("://", ":"), address.replace("://", ":")])
    return name, text.replace("§", spelled).replace("¶", f"console.log(7357,{seed})")


def _page(chance):
    core = chance.choice([chance.choice(HTML), _style(chance), f"<svg>{_drawing(chance)}</svg>"])
    body = _disturbed(_wrapped(core, AROUND, chance), chance)
    doctype, start = chance.choice(["<!doctype html>", ""]), chance.choice(["<head>", "<body>a", ""])
    return f"{doctype}<html>{start}{body}<p>a</p></body></html>"


def _image(chance):
    core = chance.choice([_drawing(chance), _drawing(chance), chance.choice(HTML)])
    body = _disturbed(_wrapped(core, XML_AROUND, chance), chance)
    prolog = _disturbed(chance.choice(PROLOGS), chance) if chance.random() < 0.3 else ""
    return f"{prolog}<svg {SVG}>{body}<text>a</text></svg>"


def _drawing(chance):
    return chance.choice(DRAWING) if chance.random() < 0.6 else _style(chance)


def _style(chance):
    return f"<style>{_wrapped(chance.choice(CSS), CSS_AROUND, chance)}</style>"


def _wrapped(core, wrappers, chance):
    for before, after in chance.choices(wrappers, k=chance.choice([0, 1, 1, 2, 3])):
        core = chance.choice([before + core + after] * 3 + [before + after + core, before + core])
    return core


def _disturbed(text, chance):
    for _ in range(chance.choice([0, 0, 1, 2])):
        place = chance.choice([found.start() for found in re.finditer(r"\b|\W", text)])
        old = text[place : place + 1]
        new = chance.choice([chance.choice(NOISE) + old, "", old.upper(), f"&#{ord(old or ' ')};"])
        text = text if old in ("§", "¶") else text[:place] + new + text[place + 1 :]
    return text
