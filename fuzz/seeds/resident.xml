<root BTCPP_format="4">
  <BehaviorTree ID="resident">
    <ReactiveFallback>
      <Pursue goal="shelter" _while="alarm"/>
      <Pursue goal="eat" _while="hunger >= 80"/>
      <Pursue goal="rest" _while="fatigue >= 80"/>
      <Pursue goal="work" _while="daytime &amp;&amp; duty >= 80"/>
      <Pursue goal="wander"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
