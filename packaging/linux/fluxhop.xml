<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fluxhop">
    <comment>fluxhop survey</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="fluxhop"/>
    <glob pattern="*.fluxhop"/>
  </mime-type>
</mime-info>
