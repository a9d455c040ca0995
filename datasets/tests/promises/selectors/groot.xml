<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4"
      main_tree_to_execute="Main">
  <BehaviorTree ID="Main"
                _description="Eat when hungry">
    <ReactiveFallback name="priorities"
                      _collapsed="false">
      <SubTree ID="Need"
               level="{hunger}"
               _autoremap="false"/>
      <Action ID="Pursue"
              goal="wander"
              _skipIf=""/>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="Need">
    <ReactiveSequence>
      <ScriptCondition code="level &gt; limit &amp;&amp; level &lt; 1000"/>
      <Achieve goal="eat"/>
    </ReactiveSequence>
  </BehaviorTree>

  <!-- Description of Node Models (used by Groot) -->
  <TreeNodesModel>
    <Action ID="Achieve"
            editable="true">
      <input_port name="goal">What to ask the planner for</input_port>
    </Action>
    <SubTree ID="Need"
             editable="true">
      <input_port name="level"/>
      <input_port name="limit"
                  default="80"/>
    </SubTree>
  </TreeNodesModel>

</root>
