<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0">
  <channel>
    <title>Imagined Post</title>
    <link>https://example.org/</link>
    <description>Every story here is invented, to try briefd on.</description>
    <item>
      <title>North bay tidal station starts making power</title>
      <link>https://example.org/imagined/tidal</link>
      <description>The tidal power station in the north bay started making electricity on Monday. Its slow turbines supply 40,000 homes with energy and let fish pass.</description>
    </item>
    <item>
      <title>Coast line gets its night trains back after twelve years</title>
      <link>https://example.org/imagined/trains</link>
      <description>Night trains run from the capital to the coast again, for the first time in twelve years. The first month's tickets sold out in two days.</description>
    </item>
    <item>
      <title>Three otter families filmed in the city river</title>
      <link>https://example.org/imagined/otters</link>
      <description>Cameras have filmed three otter families in the city river. Otters had not lived there for fifty years, until a water treatment plant made the river clean.</description>
    </item>
    <item>
      <title>Rowing club wins the winter regatta</title>
      <link>https://example.org/imagined/rowing</link>
      <description>The town's rowing club won the winter regatta by two lengths. It is the club's first title in the sport since it was founded.</description>
    </item>
  </channel>
</rss>
