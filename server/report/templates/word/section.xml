<w:sectPr>
  <w:footerReference w:type="default" r:id="footer"/>
  <w:pgSz w:w="{width}" w:h="{height}"/>
  <w:pgMar w:top="1200" w:right="1200" w:bottom="1300" w:left="1200" w:header="600" w:footer="600" w:gutter="0"/>
  <w:titlePg/>
</w:sectPr>
