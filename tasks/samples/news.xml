<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0">
  <channel>
    <title>Invented news</title>
    <link>https://example.org/</link>
    <description>Every story here is invented, to try briefd on.</description>
    <item>
      <title>Tidal power station opens in the north bay</title>
      <link>https://example.org/invented/tidal-power</link>
      <description>A new tidal power station opened in the north bay on Monday. It makes electricity for 40,000 homes. The turbines turn slowly so that fish can swim past them.</description>
    </item>
    <item>
      <title>Night trains return to the coast line</title>
      <link>https://example.org/invented/night-trains</link>
      <description>Night trains are running on the coast line again after twelve years. The trains leave the capital every evening and reach the coast in the morning. Tickets for the first month sold out in two days.</description>
    </item>
    <item>
      <title>City library stops charging late fees</title>
      <link>https://example.org/invented/library-fees</link>
      <description>The city library has stopped charging fees for late books. Since the change, readers have returned 9,000 missing books. The number of visitors has also gone up.</description>
    </item>
    <item>
      <title>New battery works in extreme cold</title>
      <link>https://example.org/invented/cold-battery</link>
      <description>Engineers have built a sodium battery that works in extreme cold. The battery is cheaper than a lithium battery. It will be tested in electric buses this winter.</description>
    </item>
    <item>
      <title>Otters come back to a cleaned-up river</title>
      <link>https://example.org/invented/river-otters</link>
      <description>Otters have returned to the city river for the first time in fifty years. The river became clean after a new water treatment plant opened. Cameras have filmed three otter families.</description>
    </item>
    <item>
      <title>Rooftop farm supplies school lunches</title>
      <link>https://example.org/invented/rooftop-farm</link>
      <description>A farm on the roof of the bus station now grows vegetables for twenty schools. The farm uses rainwater to grow lettuce and tomatoes. The schools get fresh vegetables every morning.</description>
    </item>
    <item>
      <title>Telescope finds water around a distant planet</title>
      <link>https://example.org/invented/planet-water</link>
      <description>A space telescope has found water vapor in the atmosphere of a distant planet. The planet is twice as large as Earth. Astronomers will study the planet again next year.</description>
    </item>
    <item>
      <title>Repair shops keep old laptops out of landfill</title>
      <link>https://example.org/invented/laptop-repair</link>
      <description>Free repair shops fixed 5,000 broken laptops this year. Most of the laptops only needed a new battery. The repaired laptops were given to students.</description>
    </item>
  </channel>
</rss>
