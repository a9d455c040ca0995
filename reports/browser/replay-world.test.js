// What the map shows beside the crowd: storeys, links, and a world that changes.
