<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="1" short-name="cluedo">
  <names>
    <name language="english" value="{{ self::TITLE }}"/>
  </names>
  <statements>
    <statement charset="UTF-8" language="english" path="statements/english/problem.tex" type="application/x-tex"/>
  </statements>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>{{ package.limits.cpu.as_millis() }}</time-limit>
      <memory-limit>{{ package.limits.memory.0 }}</memory-limit>
      <test-count>{{ package.tests().count() }}</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        {#- A group is worth the sum of its tests' points, so its last test carries them all. #}
        {%- for group in package.groups %}
        {%- let is_first_group = loop.first %}
        {%- for test in group.tests %}
        <test description="{{ test.name }}" group="{{ group.subtask.id }}" method="manual" points="{% if loop.last %}{{ group.subtask.points }}{% else %}0{% endif %}"{% if is_first_group && loop.first %} sample="true"{% endif %}/>
        {%- endfor %}
        {%- endfor %}
      </tests>
      <groups>
        {%- for group in package.groups %}
        <group feedback-policy="icpc" name="{{ group.subtask.id }}" points="{{ group.subtask.points }}" points-policy="complete-group"/>
        {%- endfor %}
      </groups>
    </testset>
  </judging>
  <files>
    <resources>
      {%- for (name, _) in package.graders("grader.cpp") %}
      <file for-types="cpp.*" path="files/{{ name }}"><stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file>
      {%- endfor %}
    </resources>
    <attachments>
      {%- for (name, _) in package.attachments() %}
      <file path="attachments/{{ name }}"/>
      {%- endfor %}
    </attachments>
    <executables>
      <executable><source path="files/checker.cpp" type="cpp.g++17"/></executable>
      <executable><source path="files/interactor.cpp" type="cpp.g++17"/></executable>
      <executable><source path="files/validator.cpp" type="cpp.g++17"/></executable>
    </executables>
  </files>
  <assets>
    <checker type="testlib"><source path="files/checker.cpp" type="cpp.g++17"/></checker>
    <interactor><source path="files/interactor.cpp" type="cpp.g++17"/></interactor>
    <validators>
      <validator><source path="files/validator.cpp" type="cpp.g++17"/></validator>
    </validators>
    <solutions>
      {%- for (name, tag, language) in self.solutions() %}
      <solution tag="{{ tag }}"><source path="solutions/{{ name }}" type="{{ language }}"/></solution>
      {%- endfor %}
    </solutions>
  </assets>
</problem>
