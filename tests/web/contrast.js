// Each text of the page, with its WCAG contrast ratio and the least that level AA allows.
() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  function parentOf(element) {
    return element.parentElement ?? element.getRootNode().host;
  }

  function lineOf(element) {
    return element ? [...lineOf(parentOf(element)), element] : [];
  }

  // The pixel that these colours leave, painted over one another.
  function painted(layers) {
    for (const [colour, opacity] of layers) {
      canvas.globalAlpha = opacity;
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    return [...canvas.getImageData(0, 0, 1, 1).data];
  }

  function luminance(pixel) {
    const [red, green, blue] = pixel.map((byte) => {
      const share = byte / 255;
      return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
    });
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }

  function measure(element, text, style) {
    const behind = [["white", 1]];
    let opacity = 1;
    for (const each of lineOf(element).map((outer) => getComputedStyle(outer))) {
      opacity *= Number(each.opacity);
      behind.push([each.backgroundColor, opacity]);
    }
    const ink = [element instanceof SVGElement ? style.fill : style.color, opacity];
    const shades = [behind, [...behind, ink]].map((layers) => luminance(painted(layers)) + 0.05);
    const size = parseFloat(style.fontSize);
    const isLarge = size >= 24 || (size >= 18.66 && Number(style.fontWeight) >= 700);
    return { text, ratio: Math.max(...shades) / Math.min(...shades), least: isLarge ? 3 : 4.5 };
  }

  function elementsIn(root) {
    return [...root.querySelectorAll("*")].flatMap((each) => [each, ...(each.shadowRoot ? elementsIn(each.shadowRoot) : [])]);
  }

  function textsOf(element) {
    const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
    const own = texts.map((node) => node.data).join("").trim();
    const isField = element.matches("input, select");
    const found = own || isField ? [measure(element, own || element.name, getComputedStyle(element))] : [];
    if (element.placeholder) found.push(measure(element, element.placeholder, getComputedStyle(element, "::placeholder")));
    return found;
  }

  for (const hidden of document.querySelectorAll("[role=status]")) hidden.hidden = false;
  for (const shut of document.querySelectorAll("details")) shut.open = true;
  // What pulses is measured at the far end of its pulse.
  for (const animation of document.getAnimations()) {
    animation.pause();
    animation.currentTime = animation.effect.getTiming().duration - 1;
  }
  return elementsIn(document.body).filter((each) => each.checkVisibility()).flatMap(textsOf);
}
