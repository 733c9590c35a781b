; The per-user installer. `package` defines VERSION, STAGE (the files), REMOVALS (what deletes them) and OUTPUT.

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
Name Warpglass
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Warpglass"
BrandingText "Warpglass ${VERSION}"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Warpglass"
!define CLASSES "Software\Classes"
!define PROGRAM "$INSTDIR\bin\warpglass.exe"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON warpglass.ico
!define MUI_UNICON warpglass.ico
!define MUI_WELCOMEFINISHPAGE_BITMAP finish.bmp
!define MUI_LICENSEPAGE_TEXT_TOP "The parts of this package have these licences."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_LICENSE notice.txt
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE RequireWritableFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Function RequireWritableFolder
    ClearErrors
    CreateDirectory $INSTDIR
    GetTempFileName $0 $INSTDIR
    ${If} ${Errors}
        MessageBox MB_ICONEXCLAMATION "You cannot write in $INSTDIR. Choose a folder of your own." /SD IDOK
        Abort
    ${EndIf}
    Delete $0
FunctionEnd

; A running program cannot be opened for writing, nor replaced or deleted.
!macro WaitUntilClosed FILE
    ${DoWhile} ${FileExists} "${FILE}"
        ClearErrors
        FileOpen $0 "${FILE}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Warpglass is running. Close it first." /SD IDCANCEL IDRETRY`
            Abort
        ${EndIf}
    ${Loop}
!macroend

!macro RefreshAssociations
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section "" files
    !insertmacro WaitUntilClosed "${PROGRAM}"
    !insertmacro WaitUntilClosed "$INSTDIR\bin\warpglass-cli.exe"
    ; Only an earlier version knows which files are its own.
    ${If} ${FileExists} "$INSTDIR\uninstall-warpglass.exe"
        ExecWait '"$INSTDIR\uninstall-warpglass.exe" /S _?=$INSTDIR'
    ${EndIf}
    SetOutPath $INSTDIR
    File /r "${STAGE}\*"
    WriteUninstaller "$INSTDIR\uninstall-warpglass.exe"
    SetOutPath $DOCUMENTS
    CreateShortcut "$SMPROGRAMS\Warpglass.lnk" "${PROGRAM}"

    WriteRegStr HKCU "${ENTRY}" DisplayName Warpglass
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "${PROGRAM}"
    WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall-warpglass.exe"'
    SectionGetSize ${files} $0
    WriteRegDWORD HKCU "${ENTRY}" EstimatedSize $0
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1

    WriteRegStr HKCU "${CLASSES}\Warpglass.cu" "" "CUDA source file"
    WriteRegStr HKCU "${CLASSES}\Warpglass.cu\DefaultIcon" "" "${PROGRAM},0"
    WriteRegStr HKCU "${CLASSES}\Warpglass.cu\shell\open\command" "" '"${PROGRAM}" "%1"'
    WriteRegStr HKCU "${CLASSES}\.cu\OpenWithProgids" Warpglass.cu ""
    ; A program that already opens .cu files keeps them, and Warpglass is under "Open with".
    ReadRegStr $0 HKCR .cu ""
    ReadRegStr $1 HKCU "${CLASSES}\.cu" ""
    ${If} "$0$1" == ""
        WriteRegStr HKCU "${CLASSES}\.cu" "" Warpglass.cu
    ${EndIf}
    !insertmacro RefreshAssociations
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed "${PROGRAM}"
    !insertmacro WaitUntilClosed "$INSTDIR\bin\warpglass-cli.exe"
    ; File by file, and folders only when empty: the user may keep labs here.
    !include /CHARSET=UTF8 "${REMOVALS}"
    Delete "$INSTDIR\uninstall-warpglass.exe"
    RMDir $INSTDIR
    RMDir /r "$LOCALAPPDATA\cache\warpglass"
    RMDir /r "$TEMP\warpglass-scratch"

    ; These belong to the latest installation, which may be in another folder.
    ReadRegStr $0 HKCU "${ENTRY}" InstallLocation
    ${If} $0 != $INSTDIR
        Return
    ${EndIf}
    Delete "$SMPROGRAMS\Warpglass.lnk"
    DeleteRegKey HKCU "${ENTRY}"
    DeleteRegKey HKCU "${CLASSES}\Warpglass.cu"
    DeleteRegValue HKCU "${CLASSES}\.cu\OpenWithProgids" Warpglass.cu
    ReadRegStr $0 HKCU "${CLASSES}\.cu" ""
    ${If} $0 == Warpglass.cu
        DeleteRegValue HKCU "${CLASSES}\.cu" ""
    ${EndIf}
    DeleteRegKey /ifempty HKCU "${CLASSES}\.cu\OpenWithProgids"
    DeleteRegKey /ifempty HKCU "${CLASSES}\.cu"
    !insertmacro RefreshAssociations
SectionEnd
