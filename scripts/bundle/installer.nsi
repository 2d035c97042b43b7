; Installs for the current user alone, so it needs no administrator. scripts/packing.py gives VERSION, SOURCE and OUTPUT.
!include MUI2.nsh
!define REGISTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Citewell"

Name "Citewell"
OutFile "${OUTPUT}"
Unicode true
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\Citewell"

!define MUI_FINISHPAGE_RUN "$INSTDIR\citewell.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Latvian
!insertmacro MUI_LANGUAGE German

Section
    RMDir /r "$INSTDIR\_internal" ; An older version's libraries would be loaded with the new ones.
    SetOutPath "$INSTDIR\_internal"
    File /r "${SOURCE}\_internal\*"
    ; Not into the models folder beside the program, which is the user's and is never touched.
    SetOutPath "$INSTDIR\_internal\models"
    File /r "${SOURCE}\models\*"
    SetOutPath "$INSTDIR"
    File "${SOURCE}\citewell.exe" "${SOURCE}\citewell-cli.exe" "${SOURCE}\licences.md"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\Citewell.lnk" "$INSTDIR\citewell.exe"
    WriteRegStr HKCU "${REGISTRY}" DisplayName Citewell
    WriteRegStr HKCU "${REGISTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${REGISTRY}" DisplayIcon "$INSTDIR\citewell.exe"
    WriteRegStr HKCU "${REGISTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

; Libraries, conversations and downloaded models lie in the data folder, and stay.
Section Uninstall
    RMDir /r "$INSTDIR\_internal"
    Delete "$INSTDIR\citewell.exe"
    Delete "$INSTDIR\citewell-cli.exe"
    Delete "$INSTDIR\licences.md"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Citewell.lnk"
    DeleteRegKey HKCU "${REGISTRY}"
SectionEnd
